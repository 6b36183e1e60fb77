import type { Draft } from '../../draft.js'
import type { DraftLog } from '../draft-log.js'
import { notHuman } from '../drafts.js'

const key = (drafts: readonly Draft[]): string =>
  drafts.map((draft) => (draft.kind === 'human' ? draft.text.replace(/\s+/g, '') : '')).join('')

/**
 * Codex writes a prompt twice: as a user message for the model, among others that it injects, and as an event that
 * only the human causes. Where a transcript has such events, a user message without one is the host's.
 */
export class Prompts {
  #hasEvents = false
  #unconfirmed = new Set<Draft>()
  /** Those seen once since the agent last acted, by their words. */
  #messages = new Map<string, Draft[]>()
  #events = new Set<string>()

  constructor(private readonly log: DraftLog) {}

  /** Each of these two returns false where the drafts repeat what the log has. */
  admitMessage(drafts: Draft[]): boolean {
    if (!drafts.some(({ kind }) => kind === 'human')) return true
    if (this.#events.delete(key(drafts))) return false
    this.#messages.set(key(drafts), drafts)
    for (const draft of drafts) this.#unconfirmed.add(draft)
    return true
  }

  admitEvent(drafts: Draft[]): boolean {
    if (!this.#hasEvents) this.log.reviewFrom(0)
    this.#hasEvents = true
    const words = key(drafts)
    const message = this.#messages.get(words)
    for (const draft of message ?? []) if (this.#unconfirmed.delete(draft)) this.log.review(draft)
    if (this.#messages.delete(words)) return false
    if (this.#events.has(words) || !drafts.some(({ kind }) => kind === 'human')) return false
    this.#events.add(words)
    return true
  }

  agentActed(): void {
    this.#messages.clear()
    this.#events.clear()
  }

  /** The newest message may be waiting for its event to be written. */
  judge(draft: Draft): Draft {
    const isInjected = this.#hasEvents && draft !== this.log.written.at(-1) && this.#unconfirmed.has(draft)
    return isInjected ? notHuman(draft) : draft
  }

  /** To be called on both sides of a change to the log's end. */
  reviewNewest(): void {
    const newest = this.log.written.at(-1)
    if (newest && this.#unconfirmed.has(newest)) this.log.review(newest)
  }
}
