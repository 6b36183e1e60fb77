import { classify, isRule } from '../src/core/speech/classify.js'
import { type Example, readExamples } from './examples.js'

const MAIN_LANGUAGES = ['zh', 'ja', 'ko', 'es', 'de', 'fr', 'pt', 'ru', 'it']
const rounded = (share: number) => Number(share.toFixed(3))

function score(examples: Example[], others: Example[] = examples) {
  const judged = (list: Example[]) =>
    list.map(({ text }) => ({ certainty: classify(text).rule, isProtected: isRule(text, classify(text)) }))
  const rules = judged(examples.filter(({ label }) => label === 'rule'))
  const rest = judged(others.filter(({ label }) => label !== 'rule'))
  const protectedShare = (list: typeof rules) =>
    rounded(list.filter(({ isProtected }) => isProtected).length / list.length)
  const wins = rules.reduce((sum, rule) => sum + rest.filter((other) => rule.certainty > other.certainty).length, 0)
  return {
    rules: rules.length,
    rulesProtected: protectedShare(rules),
    othersProtected: protectedShare(rest),
    /** How often a rule is kept ahead of a sentence that is not one. */
    rankedAhead: rounded(wins / (rules.length * rest.length)),
  }
}

export function scoreTestSplit() {
  const all = readExamples('test')
  const english = all.filter(({ language }) => language === 'en')
  const untrained = all.filter(({ language }) => language !== 'en' && !MAIN_LANGUAGES.includes(language))
  return {
    english: score(english),
    trainedLanguages: score(all.filter(({ language }) => MAIN_LANGUAGES.includes(language))),
    otherLanguages: score(
      untrained,
      english.filter(({ label }) => label === 'talk'),
    ),
  }
}
