import { classify, isRule } from '../src/core/speech/classify.js'
import { mayEndRule, rulesEndedBy, ruleWords } from '../src/core/speech/lifts.js'
import { splitSentences } from '../src/core/text/sentences.js'
import { type Example, readExamples, readLiftExamples } from './examples.js'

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

/** For each true relation, what the lift check made of the pairs. */
export function scoreLifts(split: 'train' | 'test') {
  const tally = () => ({ lifted: 0, replaced: 0, stays: 0 })
  const found = { lifted: tally(), replaced: tally(), stays: tally() }
  for (const { relation, rule, later } of readLiftExamples(split)) {
    const endings = splitSentences(later)
      .filter(mayEndRule)
      .flatMap((sentence) => rulesEndedBy(sentence, [ruleWords(rule)]))
    found[relation][endings[0]?.[1] ?? 'stays']++
  }
  return found
}
