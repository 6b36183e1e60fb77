import type { BaseMessage } from '@langchain/core/messages'
import { countExactly } from '../contenders/langchain-messages.js'
import { sum } from '../numbers.js'

/** Dollars for a million tokens. */
export const PRICES = { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 }

const isSame = (a: BaseMessage, b: BaseMessage | undefined) =>
  a === b ||
  (b !== undefined &&
    JSON.stringify([a.content, Reflect.get(a, 'tool_calls')]) ===
      JSON.stringify([b.content, Reflect.get(b, 'tool_calls')]))

/** What a provider charges, where each request is cached for the next, and where nothing is. */
export class Bill {
  cached = 0
  uncached = 0
  largest = 0
  /** Requests that do not begin with the one before. */
  rewrites = 0
  last: BaseMessage[] = []
  #sizes: number[] = []

  /** Returns the usage as LangChain reports it. */
  request(messages: BaseMessage[], reply: BaseMessage) {
    const differs = this.last.findIndex((message, index) => !isSame(message, messages[index]))
    const kept = this.#sizes.slice(0, differs < 0 ? undefined : differs)
    this.#sizes = [...kept, ...messages.slice(kept.length).map((message) => countExactly([message]))]
    this.last = messages
    const [input, read, output] = [sum(this.#sizes), sum(kept), countExactly([reply])]
    if (differs >= 0) this.rewrites++
    this.largest = Math.max(this.largest, input)
    this.cached += (read * PRICES.cacheRead + (input - read) * PRICES.cacheWrite + output * PRICES.output) / 1e6
    this.uncached += (input * PRICES.input + output * PRICES.output) / 1e6
    const input_token_details = { cache_read: read, cache_creation: input - read }
    return { input_tokens: input, output_tokens: output, total_tokens: input + output, input_token_details }
  }

  /** A summariser's call, which shares no prefix with the conversation. */
  aside(input: number, output: number): void {
    const dollars = (input * PRICES.input + output * PRICES.output) / 1e6
    this.cached += dollars
    this.uncached += dollars
  }
}
