import { type Example, readExamples } from '../../training/examples.js'
import type { Dice } from './dice.js'

// The test split only: Threadkeep's classifier was not trained on it.
const EXAMPLES = readExamples('test')

export type Sentences = Record<'rule' | 'request' | 'question' | 'talk', () => string>

/** A user's sentences by their label, in English and some twenty other languages. */
export function heldOutSentences(dice: Dice): Sentences {
  const deck = (wanted: Example['label']) =>
    dice.deck([...new Set(EXAMPLES.filter(({ label }) => label === wanted).map(({ text }) => text))])
  return { rule: deck('rule'), request: deck('request'), question: deck('question'), talk: deck('talk') }
}

/** A sentence typed without a stop ends its line, so that it does not run into the next. */
export const typed = (sentences: readonly string[]): string =>
  sentences
    .map((sentence) => sentence + (/[.?!。？！]$/.test(sentence) ? ' ' : '\n'))
    .join('')
    .trimEnd()
