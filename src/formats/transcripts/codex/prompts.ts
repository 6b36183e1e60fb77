import type { Draft } from '../../draft.js'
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

  /** Each of these two returns false where the drafts repeat what the log has. */
  admitMessage(drafts: Draft[]): boolean {
    if (!drafts.some(({ kind }) => kind === 'human')) return true
    if (this.#events.delete(key(drafts))) return false
    this.#messages.set(key(drafts), drafts)
    for (const draft of drafts) this.#unconfirmed.add(draft)
    return true
  }

  admitEvent(drafts: Draft[]): boolean {
    this.#hasEvents = true
    const words = key(drafts)
    const message = this.#messages.get(words)
    for (const draft of message ?? []) this.#unconfirmed.delete(draft)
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
  judge(log: readonly Draft[]): Draft[] {
    const newest = log.at(-1)
    const isInjected = (draft: Draft) => this.#hasEvents && draft !== newest && this.#unconfirmed.has(draft)
    return log.map((draft) => (isInjected(draft) ? notHuman(draft) : draft))
  }
}
