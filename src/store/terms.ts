import type { Draft } from '../formats/draft.js'

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー`
const WORD = new RegExp(String.raw`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}]){1,1024}`, 'gu')
const ASCII_WORD = /[a-z0-9]+/g
/** A whole SHA-256 in hex. Anything longer is found by its start. */
const LONGEST_TERM = 64

/** Without case, width or Latin accents. */
export const folded = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .toLowerCase()

/**
 * Words, and for scripts without spaces, pairs of characters. The index also holds single characters, for a query of
 * one. Terms are stored, so a change here needs a migration that indexes again.
 */
export function termsOf(text: string, use: 'index' | 'query'): string[] {
  if (!/[\u0080-\uffff]/.test(text)) return (text.toLowerCase().match(ASCII_WORD) ?? []).map(termOf)
  const terms: string[] = []
  for (const [word, unspaced] of folded(text).matchAll(WORD)) {
    if (!unspaced) terms.push(termOf(word).toWellFormed())
    const characters = [...(unspaced ?? '')]
    for (const [index, character] of characters.entries()) {
      if (use === 'index' || characters.length === 1) terms.push(character)
      if (index > 0) terms.push(characters[index - 1] + character)
    }
  }
  return terms
}

/** A plural finds its singular. */
const termOf = (word: string): string =>
  word.length > 3 && word.endsWith('s') && !word.endsWith('ss')
    ? termOf(word.slice(0, -1))
    : word.slice(0, LONGEST_TERM)

/** All that an entry says. A call's arguments are given without JSON's escapes, which would join words. */
export function entryText(entry: Draft): string {
  if (entry.kind === 'call') return [entry.name, ...argumentLines(entry.input, '')].join('\n')
  if (entry.kind === 'human') return [entry.question, entry.command, entry.text].filter(Boolean).join('\n')
  return 'text' in entry ? entry.text : ''
}

/** Each value keeps its name, by which a secret is recognised. */
function argumentLines(value: unknown, name: string): string[] {
  if (Array.isArray(value) && value.every((item) => typeof item === 'string')) return [`${name}: ${value.join(' ')}`]
  if (typeof value !== 'object' || value === null) return [`${name}: ${value}`]
  return Object.entries(value).flatMap(([key, item]) => argumentLines(item, Array.isArray(value) ? name : key))
}
