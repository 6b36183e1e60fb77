import { attachment } from '../attachment.js'
import { attachmentPart, contentParts, type Part, partsText, textPart, unknownPart } from '../dialects/part.js'
import { agent, call, type Draft, host } from '../draft.js'
import { type Fields, fields, objects, string } from '../json.js'
import { userDrafts } from '../user-text/user-drafts.js'
import { type Changes, DraftLog } from './draft-log.js'
import { at, exitOutcome, humanShellCall, interrupt, place, result } from './drafts.js'
import type { About, TranscriptReader } from './transcript-reader.js'
import { usedTokens } from './usage.js'

interface Node {
  parent: Node | undefined
  drafts: Draft[]
  /** How many nodes, and how many drafts, lead up to it. */
  depth: number
  start: number
  /** The agent is in a tool loop, so the human's next words steer it. */
  working: boolean
}

/** A pi session is a tree whose last record is the live leaf. Old sessions have no ids and are a list. */
export class PiReader implements TranscriptReader {
  model: string | undefined
  readonly about: About = {}
  #nodes = new Map<string, Node>()
  #header: Node | undefined
  #path: Node[] = []
  #log = new DraftLog()
  #count = 0

  push(record: Fields): void {
    const id = string(record.id)
    if (id !== undefined && this.#nodes.has(id)) return
    // A parent lost to a corrupt line was most likely the record before.
    const parent =
      record.parentId === null ? this.#header : (this.#nodes.get(string(record.parentId) ?? '') ?? this.#path.at(-1))
    const message = fields(record.message)
    const wasWorking = parent?.working ?? false
    const drafts = record.type === 'message' ? this.#readMessage(message, wasWorking) : readRecord(record)
    const working = message.role === 'assistant' ? message.stopReason === 'toolUse' : wasWorking
    const [depth, start] = parent ? [parent.depth + 1, parent.start + parent.drafts.length] : [0, 0]
    const leaf = { parent, drafts: at(record.timestamp, drafts), depth, start, working }
    this.#moveTo(leaf)
    if (id !== undefined) this.#nodes.set(id, leaf)
    if (record.type === 'compaction') this.about.contextTokens = undefined
    if (record.type === 'session_info') this.about.title = string(record.name)
    if (record.type !== 'session') return
    this.#header = leaf
    this.about.sessionId ??= id
  }

  drafts(): Draft[] {
    return this.#log.drafts()
  }

  changes(): Changes {
    return this.#log.changes()
  }

  #moveTo(leaf: Node): void {
    const branch: Node[] = []
    for (let node: Node | undefined = leaf; node && this.#path[node.depth] !== node; node = node.parent)
      branch.push(node)
    for (const node of branch.reverse()) {
      this.#path.splice(node.depth, this.#path.length, node)
      this.#log.truncate(node.start)
      this.#log.push(node.drafts)
    }
  }

  #readMessage(message: Fields, working: boolean): Draft[] {
    switch (message.role) {
      case 'user':
        return userDrafts(piParts(message.content), working ? 'queued' : 'prompt')
      case 'assistant': {
        const { input, output, cacheRead, cacheWrite } = fields(message.usage)
        this.about.contextTokens = usedTokens(input, output, cacheRead, cacheWrite) ?? this.about.contextTokens
        this.model = string(message.model) ?? this.model
        return assistantDrafts(message)
      }
      case 'toolResult':
        return [
          result(string(message.toolCallId) ?? '', partsText(piParts(message.content)), {
            outcome: message.isError ? 'failed' : 'ok',
          }),
        ]
      case 'bashExecution': {
        // The human kept this one from the model.
        if (message.excludeFromContext) return []
        const id = `shell_${++this.#count}`
        const outcome = message.cancelled ? 'failed' : exitOutcome(message.exitCode)
        return [
          humanShellCall(id, 'bash', string(message.command) ?? ''),
          result(id, string(message.output) ?? '', { outcome }),
        ]
      }
      default:
        return hostDrafts(message)
    }
  }
}

function readRecord(record: Fields): Draft[] {
  if (record.type === 'session') return [place({ folder: string(record.cwd) })]
  return ['compaction', 'branch_summary', 'custom_message'].some((type) => type === record.type)
    ? hostDrafts(record)
    : []
}

function hostDrafts({ summary, content }: Fields): Draft[] {
  if (typeof summary === 'string') return [host('summary', summary)]
  return content ? [host('other', partsText(piParts(content)))] : []
}

function assistantDrafts({ content, stopReason }: Fields): Draft[] {
  const drafts = objects(content).flatMap((block): Draft[] => {
    if (block.type === 'toolCall') return [call(string(block.id) ?? '', string(block.name) ?? '', block.arguments)]
    return block.type === 'text' ? agent(string(block.text)) : []
  })
  return stopReason === 'aborted' ? [...drafts, interrupt()] : drafts
}

const piParts = (content: unknown): Part[] =>
  contentParts(content, (block) => {
    if (block.type !== 'image') return block.type === 'text' ? textPart(block.text) : unknownPart(block)
    return attachmentPart(attachment({ mediaType: string(block.mimeType), data: string(block.data) }, 'image'))
  })
