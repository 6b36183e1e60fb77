import { InputError } from '../core/input-error.js'
import { textTokens } from '../core/tokens/text-tokens.js'
import { checkOptions } from './options.js'

export interface PageOptions {
  /** The most tokens of text on a page. Default 2,000. */
  maxTokens?: number
  /** The `next` of the page before. */
  cursor?: string
}

/** No token is longer. */
const CHARACTERS_IN_A_TOKEN = 128

export function pageOf(options: PageOptions): { room: number; offset: number } {
  checkOptions(options, ['maxTokens', 'cursor'])
  const { maxTokens = 2000, cursor = '0' } = options
  if (!/^\d{1,9}$/.test(cursor)) throw new InputError('The cursor must be the one that the page before gave.')
  return { room: maxTokens, offset: Number(cursor) }
}

/** The longest start of `text` that fits, and at least one character, so that paging always moves on. */
export function startThatFits(text: string, tokens: number): string {
  let [fits, tooLong] = [1, Math.min(text.length, tokens * CHARACTERS_IN_A_TOKEN) + 1]
  while (tooLong - fits > 1) {
    const middle = (fits + tooLong) >>> 1
    if (textTokens(text.slice(0, middle)) <= tokens) fits = middle
    else tooLong = middle
  }
  const splitsPair = (text.codePointAt(fits - 1) ?? 0) > 0xffff
  return text.slice(0, splitsPair ? (fits > 1 ? fits - 1 : 2) : fits)
}
