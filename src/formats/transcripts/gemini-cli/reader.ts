import type { Draft } from '../../draft.js'
import { type Fields, fields, isFields, objects, string, strings } from '../../json.js'
import { type Changes, DraftLog } from '../draft-log.js'
import { at, notHuman } from '../drafts.js'
import type { About, TranscriptReader } from '../transcript-reader.js'
import { usedTokens } from '../usage.js'
import { messageDrafts, resultDrafts } from './message.js'

/**
 * Takes the JSON document, or the JSON Lines that replay edits to it. The host also records its compression as edits:
 * those, and the shortening of old output, are not applied, so that the originals stay.
 */
export class GeminiCliReader implements TranscriptReader {
  model: string | undefined
  readonly about: About = {}
  /** Messages from before a compression, which the host no longer edits. */
  #archived: Draft[][] = []
  #live = new Map<string, Draft[]>()
  /** Ids added since a summary whose removal of the older messages is still to come. */
  #sinceSummary: Set<string> | undefined
  #copies = new Set<string>()
  #log = new DraftLog((draft) => (this.about.isSubagent ? notHuman(draft) : draft))
  /** The message that ends the log, and where it starts. Most edits are to that one. */
  #newest: { id: string; start: number } | undefined
  /** Another message was edited, so the log has to be put together again. */
  #isStale = false

  push(record: Fields): void {
    const snapshot = fields(record.$set).messages ?? record.messages
    this.about.sessionId ??= string(record.sessionId)
    if (record.kind === 'subagent') this.about.isSubagent = true
    if (typeof record.$rewindTo === 'string') this.#rewindTo(record.$rewindTo)
    else if (isFields(record.$patch)) this.#patch(record.$patch)
    else if (Array.isArray(snapshot)) this.#replaceAll(objects(snapshot))
    else if (typeof record.type === 'string') this.#put(record)
  }

  drafts(): Draft[] {
    return this.#currentLog().drafts()
  }

  changes(): Changes {
    return this.#currentLog().changes()
  }

  #currentLog(): DraftLog {
    if (!this.#isStale) return this.#log
    const live = [...this.#live].flatMap(([id, drafts]) => (this.#copies.has(id) ? [] : drafts))
    this.#log.replace([...this.#archived.flat(), ...live])
    this.#newest = undefined
    this.#isStale = false
    return this.#log
  }

  #write(id: string, drafts: Draft[]): void {
    if (!this.#live.has(id)) this.#newest = { id, start: this.#log.written.length }
    this.#live.set(id, drafts)
    if (this.#newest?.id === id && !this.#copies.has(id)) {
      this.#log.truncate(this.#newest.start)
      this.#log.push(drafts)
    } else this.#isStale = true
  }

  /** A message is written again, under its id, each time that it grows. */
  #put(message: Fields): string {
    const id = string(message.id) ?? `message ${this.#live.size}`
    const drafts = at(message.timestamp, messageDrafts(message))
    if (!this.#live.has(id)) {
      if (drafts.some((draft) => draft.kind === 'host' && draft.topic === 'summary')) {
        this.#sinceSummary = new Set()
        this.about.contextTokens = undefined
      }
      this.#sinceSummary?.add(id)
    }
    this.model = string(message.model) ?? this.model
    this.about.contextTokens = usedTokens(fields(message.tokens).total) ?? this.about.contextTokens
    this.#write(id, drafts)
    return id
  }

  #replaceAll(messages: readonly Fields[]): void {
    const kept = new Set(messages.map((message) => this.#put(message)))
    this.#remove([...this.#live.keys()].filter((id) => !kept.has(id)))
  }

  #rewindTo(id: string): void {
    this.#isStale = true
    const ids = [...this.#live.keys()]
    for (const each of ids.includes(id) ? ids.slice(ids.indexOf(id)) : []) this.#live.delete(each)
  }

  #patch(patch: Fields): void {
    for (const update of [patch, ...objects(patch.updates)]) {
      const id = string(update.id) ?? ''
      for (const tool of objects(update.toolCalls)) {
        const drafts = this.#live.get(id) ?? []
        const made = drafts.findLast(
          (draft) => (draft.kind === 'call' ? draft.id : draft.kind === 'result' && draft.callId) === tool.id,
        )
        if (made?.kind === 'call') this.#write(id, [...drafts, ...resultDrafts(made, tool)])
      }
    }
    if (patch.removeIds) this.#remove(strings(patch.removeIds))
  }

  #remove(ids: readonly string[]): void {
    this.#isStale = true
    const added = this.#sinceSummary
    this.#sinceSummary = undefined
    const removed = new Set<string>()
    for (const id of ids) {
      const drafts = this.#live.get(id)
      this.#live.delete(id)
      if (!added || !drafts) continue
      if (!this.#copies.has(id)) this.#archived.push(drafts)
      removed.add(fingerprint(drafts))
    }
    // The messages that a compression keeps may come back under new ids.
    for (const id of added ?? []) if (removed.has(fingerprint(this.#live.get(id) ?? []))) this.#copies.add(id)
  }
}

const fingerprint = (drafts: readonly Draft[]): string =>
  drafts
    .map((draft) =>
      draft.kind === 'call' ? draft.id : draft.kind === 'human' || draft.kind === 'agent' ? draft.text : '',
    )
    .join('')
