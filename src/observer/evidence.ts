import type { Fold } from '../core/ledger/fold.js'
import type { Moment } from '../core/ledger/moment.js'
import type { Passage } from '../core/speech/passages.js'
import { excerpt } from '../core/text/excerpt.js'
import type { Fields } from '../formats/json.js'
import * as INSTRUCTIONS from './instructions.js'
import { type Source, sourceAt } from './source.js'

/** Why a proposal was dropped. */
export type Drop =
  | 'malformed'
  | 'no such entry'
  | 'quote not found'
  | 'wrong speaker'
  | 'unknown name'
  | 'unsupported'
  | 'echo'
  | 'no such item'
  | 'overruled'
  | 'known'
  | 'too many'

export interface Evidence {
  /** The entry that holds the quote comes first. */
  sources: [Source, ...Source[]]
  refs: number[]
  quote: string
}

const MOST_REFS = 6
/** Models often cite a call, and quote the remark that led to it. The citation is then put right. */
const NEAR = [-1, 1, -2, 2, -3, 3, -4, 4, -5, 5]
/** In bytes, so that a few Chinese characters count for as much as a few English words. */
const SHORTEST_QUOTE = 10
const ECHO_LENGTH = 48
/** What a model cannot know unless the log has it: a hash, a ticket, a pull request, an address, a file's name. */
const NAME =
  /\b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,40}\b|\b[A-Z]{2,10}-\d{2,}\b|(?<=#)\d{2,}\b|(?<=https?:\/\/)[\w.-]*\w|\b[\w-]{2,}\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|sh|md|json|ya?ml|toml|sql)\b/g

/** Letters and digits alone: a model that copies a quote drops its Markdown and changes its punctuation. */
export const bare = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '')

const partsOf = (quote: string) =>
  quote
    .split(/…|\.{3}/)
    .map(bare)
    .filter(Boolean)

/** A quote may leave words out at an ellipsis, but not be pieced together from scraps. */
function holds(text: string, quote: string): boolean {
  const whole = bare(text)
  if (whole !== '' && whole === bare(quote)) return true
  const parts = partsOf(quote)
  let from = 0
  for (const part of parts) {
    const at = whole.indexOf(part, from)
    if (at < 0) return false
    from = at + part.length
  }
  return parts.length <= 3 && parts.some((part) => new TextEncoder().encode(part).length >= SHORTEST_QUOTE)
}

/** What a proposal rests on. `upTo` is the last entry that the model was shown. */
export function evidenceOf(
  { refs: cited, quote }: Fields,
  fold: Fold,
  upTo: number,
  speakers?: readonly Source['speaker'][],
): Evidence | Drop {
  const given = [cited ?? []]
    .flat()
    .slice(0, MOST_REFS)
    .map((ref) => (typeof ref === 'object' ? Number.NaN : Number(ref)))
  if (typeof quote !== 'string' || given.length === 0) return 'malformed'
  const sourcesAt = (refs: number[]) => [...new Set(refs)].flatMap((ref) => (ref <= upTo && sourceAt(fold, ref)) || [])
  const sources = sourcesAt(given)
  if (sources.length === 0) return 'no such entry'
  const holding = (each: Source[]) => each.filter(({ text }) => holds(text, quote))
  let quoted = holding(sources)
  if (quoted.length === 0) quoted = holding(sourcesAt(sources.flatMap(({ ref }) => NEAR.map((step) => ref + step))))
  const source = quoted.find(({ speaker }) => !speakers || speakers.includes(speaker))
  if (!source) return quoted.length === 0 ? 'quote not found' : 'wrong speaker'
  const ordered: Evidence['sources'] = [source, ...sources.filter((each) => each !== source)]
  return { sources: ordered, refs: ordered.map(({ ref }) => ref), quote: excerpt(quote, 300) }
}

/** The sentences that a quote is taken from, where the user typed them. What they pasted is not their word. */
export function typedSentences({ sources: [{ statement }], quote }: Evidence): Passage[] {
  const typed = (statement?.passages ?? []).filter(({ pasted }) => !pasted)
  const [part = ''] = partsOf(quote).sort((a, b) => b.length - a.length)
  const texts = typed.map(({ text }) => bare(text))
  const start = texts.join('').indexOf(part)
  let end = 0
  return typed.filter((_, index) => {
    const from = end
    end += texts[index]?.length ?? 0
    return start >= 0 && end > from && from < start + part.length && end > start
  })
}

function mentions(moment: Moment, name: string): boolean {
  if (moment.kind === 'statement') return moment.passages.some(({ text }) => text.includes(name))
  if (moment.kind === 'remark') return moment.text.includes(name)
  return moment.output.includes(name) || JSON.stringify(moment.input).includes(name)
}

const OWN_WORDS = bare(Object.values(INSTRUCTIONS).join(' '))

/** A model's own words, redacted and on one line, or why they cannot be taken. */
export function checkedWords(words: unknown, length: number, fold: Fold): { text: string } | Drop {
  const text = typeof words === 'string' ? excerpt(words, length) : ''
  const letters = bare(text)
  if (letters === '') return 'malformed'
  for (let at = 0; at + ECHO_LENGTH <= letters.length; at += 8)
    if (OWN_WORDS.includes(letters.slice(at, at + ECHO_LENGTH))) return 'echo'
  const recorded = () =>
    JSON.stringify([fold.work.facts.get('Plan'), fold.work.facts.list('PR'), fold.work.facts.get('Branch')])
  const isKnown = (name: string) =>
    fold.dialogue.moments.findLast((moment) => mentions(moment, name)) !== undefined || recorded().includes(name)
  return (text.match(NAME) ?? []).every(isKnown) ? { text } : 'unknown name'
}
