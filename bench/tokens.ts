import { exactTokens } from '../test/support/token-samples.js'
import { type Message, textsOf } from './message.js'
import { sum } from './numbers.js'

/** What OpenAI's chat format adds to each message. */
export const FRAMING_TOKENS = 4
/** The tokenizer is quadratic on a long run without spaces. */
const SLICE = 4096
const MOST_REMEMBERED = 50_000

// The same messages are counted for every contender and round, and by the peers many times over.
const remembered = new Map<string, number>()

export function textTokens(text: string): number {
  let tokens = remembered.get(text)
  if (tokens !== undefined) return tokens
  tokens = 0
  for (let start = 0; start < text.length; start += SLICE) tokens += exactTokens(text.slice(start, start + SLICE))
  if (remembered.size >= MOST_REMEMBERED) remembered.clear()
  remembered.set(text, tokens)
  return tokens
}

/** Exact o200k tokens: the one measure by which every contender is held to the budget. */
export const tokensOf = (messages: readonly Message[]): number =>
  sum(messages.map((message) => FRAMING_TOKENS + sum(textsOf(message).map(textTokens))))
