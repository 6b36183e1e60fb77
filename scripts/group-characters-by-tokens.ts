import { decode, vocabularySize } from 'gpt-tokenizer/encoding/o200k_base'
import { FIRST_WORD_GROUP, GROUP_NAMES } from '../src/core/tokens/text-tokens-tables.js'
import { exactTokens } from '../test/support/token-samples.js'

const SIGN_GROUPS = [
  /[\ud83c-\ud83e]/u,
  /[\ud800-\udbff]/u,
  /[\udc00-\udfff]/u,
  /[\u2500-\u259f]/,
  /[\u3000-\u303f\uff00-\uffef]/,
  /[\u2010-\u2027]/,
]
const SCRIPT_GROUPS = [
  /[\u00df-\u00ff]/,
  /[\u1ea0-\u1effơưđă]/,
  /\p{sc=Latin}/u,
  /[а-яё]/,
  /[А-ЯЁ]/,
  /\p{sc=Cyrillic}/u,
  /\p{sc=Greek}/u,
  /[\u0590-\u05ff]/,
  /[\u0600-\u06ff]/,
  /[\u0900-\u097f]/,
  /[\u0980-\u0dff]/,
  /[\u0e00-\u0e7f]/,
  /[\u3040-\u309f]/,
  /[\u30a0-\u30ff]/,
]
/** Han and Hangul are graded by how many tokens hold the character: the more, the likelier it is to merge. */
const HAN_GRADES = [2, 3, 5, 9, 20, 50]
const HANGUL_GRADES = [3, 6, 15]

/** Sorts the code units from 128 up into groups that tokenize alike, in the form that `decodeTraits` reads. */
export function groupCharactersByTokens(): string {
  const holders = countHoldingTokens()
  let names = ''
  for (let code = 128; code < 0x10000; code++) {
    names += GROUP_NAMES.charAt(groupOf(String.fromCharCode(code), holders[code] ?? 0))
  }
  return names.replace(/(.)\1+/g, (run, name: string) => name + run.length)
}

function countHoldingTokens(): Uint32Array {
  const holders = new Uint32Array(0x10000)
  // The last few hundred ids are special tokens or unused.
  for (let token = 0; token < vocabularySize - 300; token++) {
    const text = decode([token])
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index)
      holders[code] = (holders[code] ?? 0) + 1
    }
  }
  return holders
}

function groupOf(character: string, holders: number): number {
  const tokens = character.isWellFormed() ? Math.min(3, exactTokens(character)) : 1
  if (/[\p{L}\p{M}]/u.test(character)) return FIRST_WORD_GROUP + letterGroup(character, tokens, holders)
  const sign = tokens === 1 ? SIGN_GROUPS.findIndex((group) => group.test(character)) : -1
  return sign >= 0 ? sign : SIGN_GROUPS.length + tokens - 1
}

function letterGroup(letter: string, tokens: number, holders: number): number {
  if (tokens > 1) return tokens === 3 ? 0 : /\p{sc=Han}/u.test(letter) ? 1 : 2
  const grade = (grades: number[]) => grades.filter((least) => holders >= least).length
  const firstHan = 4 + SCRIPT_GROUPS.length
  if (/\p{sc=Han}/u.test(letter)) return firstHan + grade(HAN_GRADES)
  if (/\p{sc=Hangul}/u.test(letter)) return firstHan + HAN_GRADES.length + 1 + grade(HANGUL_GRADES)
  return 4 + SCRIPT_GROUPS.findIndex((group) => group.test(letter))
}
