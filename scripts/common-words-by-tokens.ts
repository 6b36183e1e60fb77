import { decode } from 'gpt-tokenizer/encoding/o200k_base'
import type { Random } from '../test/support/token-samples.js'

const ORDINARY_TOKENS = 199_000
const SCRIPTS = [
  { word: /^\p{sc=Han}{1,3}$/u, stop: '，' },
  { word: /^\p{sc=Han}{0,2}[\u3041-\u30ff]+$/u, stop: '、' },
  ...['Hangul', 'Cyrillic', 'Arabic', 'Devanagari', 'Hebrew', 'Bengali', 'Greek'].map((script) => ({
    word: new RegExp(`^ \\p{sc=${script}}+$`, 'u'),
    stop: ',',
  })),
  { word: /^ (?=.*[à-ỹ])\p{sc=Latin}+$/u, stop: ',' },
  { word: /^ [a-z]+$/, stop: ',' },
]

/**
 * For each script, a text of words drawn from the vocabulary, the commoner the oftener. Manuals and program messages,
 * which are the text at hand in most languages, lack everyday words, and those would be priced as rare.
 */
export function commonWordsByTokens(random: Random): string[] {
  const vocabulary = Array.from({ length: ORDINARY_TOKENS }, (_, token) => decode([token]))
  return SCRIPTS.map(({ word, stop }) => {
    const words = vocabulary.filter((token) => word.test(token))
    const clause = () => Array.from({ length: 7 }, () => words[Math.floor(random() ** 2 * words.length)]).join('')
    return Array.from({ length: Math.min(20_000, words.length) }, () => `${clause()}${stop}${clause()}`).join('\n')
  })
}
