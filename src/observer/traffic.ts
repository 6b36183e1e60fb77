import { type Entry, startsContext } from '../core/conversation/entry.js'
import type { Usage } from './model.js'

/** One request to the conversation's own model, in characters. */
interface Round {
  ref: number
  /** What was added to the context since the last reply. */
  added: number
  reply: number
  startsContext: boolean
}

/** Code has fewer, so the conversation's cost is underestimated, and the observer's cap is on the safe side. */
const CHARACTERS_PER_TOKEN = 4

/** What the conversation's own model was sent and wrote, as far as the log shows it. */
export class Traffic {
  readonly #rounds: Round[] = []
  #next = { added: 0, startsContext: false }
  #isReplying = false

  add(entry: Entry): void {
    if (entry.kind === 'place' || entry.kind === 'turn-end') return
    const size = entry.kind === 'call' ? JSON.stringify(entry.input).length : entry.text.length
    const isReply = entry.kind === 'agent' || (entry.kind === 'call' && !entry.byHuman)
    if (startsContext(entry)) this.#next = { added: 0, startsContext: true }
    if (isReply && !this.#isReplying) {
      this.#rounds.push({ ref: entry.ref ?? 0, reply: 0, ...this.#next })
      this.#next = { added: 0, startsContext: false }
    }
    if (isReply) (this.#rounds.at(-1) as Round).reply += size
    else this.#next.added += size
    this.#isReplying = isReply
  }

  /** Its usage with a cache that never expires, the context by now, and whether that was ever compacted. */
  total(compactions: readonly { lastRef: number; tokensAfter: number }[], window: number) {
    const usage: Required<Usage> = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }
    const cuts = compactions.toSorted((a, b) => a.lastRef - b.lastRef)
    let [cached, fresh, wasCompacted] = [0, 0, false]
    for (const round of [...this.#rounds, { ...this.#next, ref: Infinity, reply: 0 }]) {
      let restart = round.startsContext ? 0 : undefined
      while (cuts[0] && cuts[0].lastRef < round.ref) restart = cuts.shift()?.tokensAfter
      if (restart !== undefined) [cached, fresh, wasCompacted] = [0, restart, true]
      fresh += round.added / CHARACTERS_PER_TOKEN
      if (round.ref === Infinity) break
      usage.cacheRead += cached
      usage.cacheWrite += fresh
      cached = Math.min(window, cached + fresh)
      fresh = round.reply / CHARACTERS_PER_TOKEN
      usage.output += fresh
    }
    return { usage, requests: this.#rounds.length, contextTokens: Math.round(cached + fresh), wasCompacted }
  }
}
