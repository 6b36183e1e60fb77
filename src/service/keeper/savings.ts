import { inputCost, type Prices } from '../model-window.js'
import type { InputUsage } from '../usage.js'

/** Against sending the whole history each time, as if the window could hold it. */
export interface Savings {
  /** Input tokens that were not sent. */
  tokens: number
  /** After cache effects, so a compaction's own request is often negative. Absent without a cut, prices or usage. */
  dollars?: number
}

export interface Sent {
  /** Tokens that the cut kept out of the request. */
  removed: number
  /** Tokens of the system text and tools, which a cut leaves in the cache. */
  overhead: number
  usage?: InputUsage
  prices?: Prices
}

/** The shortest that any provider keeps a prefix. */
const CACHE_LIFE_MS = 5 * 60_000

/** Adds up one conversation's savings. It models the cache that the whole history would have had. */
export class Meter {
  total: Savings = { tokens: 0 }
  #last = { whole: 0, time: 0, wasCached: false, paidToWrite: false }

  add({ removed, overhead, usage, prices }: Sent, now = Date.now()): Savings {
    const dollars = usage && this.#dollars(removed, overhead, usage, prices, now)
    const saved = dollars === undefined ? { tokens: removed } : { tokens: removed, dollars }
    this.total = addSavings(this.total, saved)
    return saved
  }

  #dollars(removed: number, overhead: number, usage: InputUsage, prices: Prices | undefined, now: number) {
    const last = this.#last
    const whole = usage.input + removed
    const isRecent = now - last.time < CACHE_LIFE_MS
    const isWarm = usage.cacheRead > overhead || (last.wasCached && isRecent)
    const cachesMessages = usage.cacheRead + usage.cacheWrite > overhead
    const paidToWrite = cachesMessages ? usage.cacheWrite > 0 : isWarm && last.paidToWrite
    this.#last = { whole, time: now, wasCached: cachesMessages || isWarm, paidToWrite }
    if (!prices) return undefined
    const cacheRead = isWarm ? Math.min(whole, last.whole || usage.cacheRead + removed) : usage.cacheRead
    const uncut = { input: whole, cacheRead, cacheWrite: paidToWrite ? whole - cacheRead : usage.cacheWrite }
    return inputCost(uncut, prices) - inputCost(usage, prices)
  }
}

export function addSavings(a: Savings, b: Savings): Savings {
  const tokens = a.tokens + b.tokens
  return (a.dollars ?? b.dollars) === undefined ? { tokens } : { tokens, dollars: (a.dollars ?? 0) + (b.dollars ?? 0) }
}
