import type { Entry } from '../core/conversation/entry.js'
import { InputError } from '../core/input-error.js'
import { redact } from '../core/secrets/redact.js'
import { oneLine } from '../core/text/clip.js'
import { textTokens } from '../core/tokens/text-tokens.js'
import { defined } from '../formats/json.js'
import type { Store } from '../store/store.js'
import { entryText, termsOf } from '../store/terms.js'
import { type PageOptions, pageOf, startThatFits } from './recall-page.js'

export interface SearchHit {
  conversationId: string
  ref: number
  kind: Entry['kind']
  time?: string
  /** The part that matches best, on one line and without secrets. */
  text: string
}

export interface SearchPage {
  hits: SearchHit[]
  /** The cursor of the next page, if there is one. */
  next?: string
}

const MOST_HITS = 50
/** What a caller spends on showing where a hit is from. */
const LABEL_TOKENS = 12
const STRIDE = 100
const LONGEST_WORD = 30

/** Searches one conversation, or with no id, all. The query is only words: it has no operators. */
export async function search(
  store: Store,
  id: string | undefined,
  query: string,
  options: PageOptions = {},
): Promise<SearchPage> {
  let { room, offset } = pageOf(options)
  if (typeof query !== 'string' || !/\S/.test(query)) throw new InputError('Give some words to search for.')
  const terms = new Set(termsOf(query, 'query'))
  const matches = await store.search(query, { conversationId: id, offset, limit: MOST_HITS + 1 })
  const hits: SearchHit[] = []
  for (const { conversationId, ref, entry } of matches.slice(0, MOST_HITS)) {
    const whole = bestExcerpt(entryText(entry), terms)
    const text = hits.length === 0 ? startThatFits(whole, room) : whole
    room -= textTokens(text) + LABEL_TOKENS
    if (room < 0 && hits.length > 0) break
    hits.push({ conversationId, ref, kind: entry.kind, ...defined({ time: entry.time }), text })
  }
  return hits.length < matches.length ? { hits, next: String(offset + hits.length) } : { hits }
}

/** Secrets go before the cut, which could hide one from view, and after it, since joining lines can make one. */
export function bestExcerpt(original: string, terms: ReadonlySet<string>): string {
  const text = oneLine(redact(original))
  const wordStart = (at: number) => (at <= 0 ? 0 : at + text.slice(at, at + LONGEST_WORD).indexOf(' ') + 1)
  const matched = (part: string) => new Set(termsOf(part, 'index').filter((term) => terms.has(term))).size
  let best = { at: 0, count: 0 }
  for (let at = 0; at < text.length && best.count < terms.size; at += STRIDE) {
    const count = matched(text.slice(wordStart(at), wordStart(at + 2 * STRIDE)))
    if (count > best.count) best = { at, count }
  }
  const [start, end] = [wordStart(best.at), wordStart(best.at + 3 * STRIDE)]
  return redact(`${start > 0 ? '…' : ''}${text.slice(start, end).trim()}${end < text.length ? '…' : ''}`.toWellFormed())
}
