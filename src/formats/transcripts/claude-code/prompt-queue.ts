import type { Draft } from '../../draft.js'
import { type Fields, fields, parseJson, string } from '../../json.js'
import { readTypedCommand } from '../../user-text/command.js'
import { splitHostText } from '../../user-text/split-host-text.js'
import { at } from '../drafts.js'

/** Words shorter than this, such as "yes", come again by chance, so only the next prompt can be their repeat. */
const DISTINCTIVE_LENGTH = 40

interface Queued {
  content: string | undefined
  /** Absent for the host's own notices. Empty where the content was not recorded or is a bare command. */
  words?: Draft<'human'>[]
}

/**
 * Messages typed while the agent worked. Most are written again as a record once delivered, but some exist only as
 * queue operations. So each is logged on delivery, and withdrawn when a record repeats it.
 */
export class PromptQueue {
  readonly withdrawn = new Set<Draft>()
  #waiting: Queued[] = []
  #recent: Draft<'human'>[] = []
  #older = new Map<string, Draft<'human'>>()

  /** Returns what the operation delivers. */
  operate(record: Fields): Draft[] {
    const content = string(record.content)
    if (record.operation === 'enqueue') this.#waiting.push({ content, words: typedWords(content, record.timestamp) })
    // Pulled back into the editor.
    if (record.operation === 'popAll') this.#waiting = this.#waiting.filter(({ words }) => !words)
    if (record.operation !== 'dequeue' && record.operation !== 'remove') return []
    // Where the record does not say which one left, it is the human's: those go ahead of the host's notices.
    const found = this.#waiting.findIndex((each) => (content === undefined ? each.words : each.content === content))
    if (found < 0 && content !== undefined) return []
    const words = this.#waiting.splice(Math.max(found, 0), 1)[0]?.words ?? []
    for (const draft of words) {
      if (record.operation === 'dequeue' && draft.channel === 'queued') draft.channel = 'prompt'
      this.#recent.push(draft)
    }
    return words
  }

  /** Takes note of the human's words in a record of the conversation, and returns what they withdraw. */
  repeatedBy({ text, channel }: Draft<'human'>): Draft[] {
    // Messages delivered together are joined, a line apart.
    const repeats = (draft: Draft<'human'>) => `\n${text}\n`.includes(`\n${draft.text}\n`)
    const older = this.#older.get(text)
    const copies = [...this.#recent.filter(repeats), ...(older ? [older] : [])]
    for (const copy of copies) this.withdrawn.add(copy)
    this.#older.delete(text)
    this.#recent = this.#recent.filter((draft) => !this.withdrawn.has(draft))
    if (copies.length === 0) this.#waiting = this.#waiting.filter(({ words }) => !words?.some(repeats))
    if (channel !== 'prompt') return copies
    for (const draft of this.#recent.splice(0)) {
      if (draft.text.length >= DISTINCTIVE_LENGTH) this.#older.set(draft.text, draft)
    }
    return copies
  }
}

function typedWords(content: string | undefined, time: unknown): Draft<'human'>[] | undefined {
  if (content === undefined) return []
  // Older versions queue a job's notice as JSON.
  if (content.startsWith('{"') && fields(parseJson(content)).task_id !== undefined) return undefined
  const command = readTypedCommand(content)
  if (command) return command.text ? at(time, [command]) : []
  const words = splitHostText(content, 'queued').filter((draft) => draft.kind === 'human')
  return words.length > 0 ? at(time, words) : undefined
}
