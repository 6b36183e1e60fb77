import { isQuestion } from '../text/sentences.js'
import { contentWords, coverage } from '../text/words.js'

const any = (...parts: string[]) => new RegExp(parts.join('|'), 'i')

/** An exception, a condition, a report or a denial: the rule's words are there, but it still holds. */
const UNSURE = any(
  String.raw`\b(?:if|once|when|after|until|unless|maybe|might|perhaps|hypothetically|only|except|exception|temporarily|still|almost)\b`,
  String.raw`\b(?:this (?:one|time)|one[- ]time|for (?:now|this|today)|just this|today|tonight|that's all)\b`,
  String.raw`\b(?:says|claims|told me|wrote|thinks|(?<!\bi )said|nobody|no one)\b`,
  String.raw`\b(?:not|never|\w+n'?t) (?:\w+ ){0,2}(?:saying|say|mean|forget|ignore|drop|lift(?:ed)?|fine|ok(?:ay)?|allowed|over|free)\b`,
  'esta vez|cette fois|diesmal|desta vez|这次|這次|这一|没说|今回|이번',
)
/** Speaks of a rule as a thing that is over. */
const WITHDRAWS = any(
  String.raw`\b(?:forget|ignore|disregard|take back|scratch) what i (?:said|told you)\b`,
  String.raw`\b(?:forget|drop(?:ped|ping)?|scrap(?:ped)?|lift(?:ed|ing)?|withdraw(?:ing)?|remov(?:e|ed|ing)|revok(?:e|ed|ing)|retir(?:e|ed|ing)|do away with)\b[^.;]{0,50}\b(?:rule|ban|restriction|requirement|limit|constraint|freeze)\b`,
  String.raw`\b(?:rule|ban|restriction|requirement|limit|constraint|freeze)\b[^.;]{0,40}(?:\b(?:is|are) (?:now )?(?:over|gone|lifted|off|dropped|withdrawn)\b|(?:no longer|doesn'?t) appl|\bgone\b)`,
  'olvida lo de|est levée|aufgehoben|снимаю|отменяю|规定取消|限制取消|解除',
)
const PERMITS =
  /\b(?:you(?: can| may|'re free to| are free to|'re allowed to| are allowed to)|feel free to|go ahead and|(?:is|are|it'?s) (?:now )?(?:fine|ok(?:ay)?|allowed|permitted))\b(?!'t| not| no longer| never)|ya puedes|darfst|tu peux|可以|てもいい/i
const EXCUSES =
  /\b(?:no (?:longer|more) need|no need to|(?:don'?t|do not|no longer) (?:need|have) to|you can stop|no longer (?:required|needed|necessary)|(?:not|n't) (?:required|needed|necessary))\b/i
const FOR_GOOD =
  /\b(?:now|again|any ?more|(?:no|any) longer|going forward|from here on|for good|permanently|whenever)\b|ahora|\bya\b|jetzt|désormais|maintenant|现在|現在|以后|今後/i
const FORBIDS =
  /\b(?:never|don'?t|do not|no|not|avoid|off[- ]limits|stay (?:out|off)|frozen|forbidden|nunca|nicht|keine?|jamais|pas)\b|不要|不准|禁止|别|ないで/i
const CHANGES =
  /\b(?:from now on|from here on|going forward|now|instead|actually|change[ds]?|switch(?:ed)?|raise[ds]?|lower(?:ed)?|bump(?:ed)?|make (?:it|that|my|the))\b|以后|改成|ahora|ab jetzt/i
const ADDS = /\b(?:also|too|as well|in addition|additionally)\b/i
const NAMES_OLD_VALUE =
  /\b(?:instead of|rather than|in place of|(?:switch(?:ed|ing)?|mov(?:e|ed|ing)|chang(?:e|ed|ing)) from) ([^,;]{1,60}?)(?= to | from now| going|[,;]|\W*$)/i
const WORTH_A_LOOK = any(...[WITHDRAWS, PERMITS, EXCUSES, CHANGES, NAMES_OLD_VALUE].map((pattern) => pattern.source))

/** Words that say how a rule is given or taken back, and not what it is about. */
const FRAME = contentWords(
  `use keep make sure want need avoid off limits stay leave alone touch edit modify change fine allowed permitted free
  feel go ahead anymore longer going forward good permanently whenever like stop required necessary rule ban restriction
  requirement constraint forget ignore said told instead rather actually switch raise lower bump set 不要 可以 现在 在可 以后
  nunca puedes ya ahora nicht darfst jetzt`,
)
/** A number that sets an amount. One that names a thing, as in "cluster 2", makes a different rule. */
const AMOUNT =
  /(?:\b(?:at|to|of|under|below|above|over|within|than|is|be|max|most|least|use)|[=:]) ?\$?\d|\d ?(?:%|ms|s|min\w*|seconds|hours|days|spaces|lines|words|char\w*|columns|[kmg]b)\b/i

export type Ending = 'lifted' | 'replaced'

const topicOf = (text: string) => new Set([...contentWords(text)].filter((word) => !FRAME.has(word)))
const clausesOf = (text: string) => text.split(/[,;，]| [-–—] |\b(?:because|since|so)\b/)
const isNumber = (word: string) => /^\d/.test(word)
const without = (words: Set<string>, drop: (word: string) => boolean) =>
  new Set([...words].filter((word) => !drop(word)))

/** A rule as it is compared with later sentences. */
export interface RuleWords {
  text: string
  /** What its first clause is about; a reason that follows need not be repeated to lift it. */
  topic: Set<string>
}

export function ruleWords(text: string): RuleWords {
  const topic = clausesOf(text)
    .map(topicOf)
    .find((words) => words.size > 0)
  return { text, topic: topic ?? new Set() }
}

export const mayEndRule = (sentence: string): boolean =>
  WORTH_A_LOOK.test(sentence) && !isQuestion(sentence) && !UNSURE.test(sentence)

/** Whether a sentence that lifts one rule goes on to set another. */
export const setsNewLimit = (sentence: string): boolean =>
  /\b(?:but|though|however|as long as|provided)\b/i.test(sentence)

/**
 * The rules that a sentence ends, on clear evidence only: a rule wrongly kept sits beside the later word, which wins,
 * but one wrongly ended may be lost.
 */
export function rulesEndedBy<Rule extends RuleWords>(sentence: string, active: readonly Rule[]): [Rule, Ending][] {
  const words = topicOf(sentence)
  const related = active.filter((rule) => coverage(rule.topic, words) > 0)
  if (related.length === 0) return []
  const replaced = related.filter((rule) => replaces(sentence, words, rule))
  if (replaced.length > 0) return replaced.map((rule) => [rule, 'replaced'])
  if (!WITHDRAWS.test(sentence))
    return related.filter((rule) => permits(sentence, rule)).map((rule) => [rule, 'lifted'])
  const named = related.filter((rule) => coverage(rule.topic, words) === 1)
  if (named.length > 0) return named.map((rule) => [rule, 'lifted'])
  // "The rule about X" need not repeat the whole rule, if no other rule could be meant.
  const [only] = related
  return only && related.length === 1 && coverage(only.topic, words) >= 0.5 ? [[only, 'lifted']] : []
}

/** A lasting permission for just what the rule forbids, or release from just what it demands. */
function permits(sentence: string, rule: RuleWords): boolean {
  if (!FOR_GOOD.test(sentence)) return false
  const cue = FORBIDS.test(rule.text) ? PERMITS : EXCUSES
  return clausesOf(sentence).some((clause) => {
    if (!cue.test(clause) || (cue === PERMITS && FORBIDS.test(clause))) return false
    const words = topicOf(clause)
    // "The hooks are fine now" reports on a thing; "editing them is fine" permits an act.
    const namesAct =
      /\b(?:you|to|\w+ing|allowed|permitted|ahead)\b|[^\p{sc=Latin}\p{sc=Common}]|puedes|darfst|peux/iu.test(clause)
    return namesAct && coverage(rule.topic, words) === 1 && coverage(words, topicOf(rule.text)) === 1
  })
}

function replaces(sentence: string, words: Set<string>, rule: RuleWords): boolean {
  if (FORBIDS.test(rule.text) || FORBIDS.test(sentence) || ADDS.test(sentence)) return false
  const old = topicOf(NAMES_OLD_VALUE.exec(sentence)?.[1] ?? '')
  if (old.size > 0) {
    const rest = without(words, (word) => old.has(word))
    // A sentence with a scope of its own ("in the docs") makes an exception, and one that agrees with the rule repeats it.
    const extra = without(rest, (word) => rule.topic.has(word))
    return (
      coverage(old, rule.topic) === 1 &&
      coverage(rule.topic, words) === 1 &&
      extra.size > 0 &&
      extra.size <= old.size &&
      !NAMES_OLD_VALUE.test(rule.text)
    )
  }
  if (!CHANGES.test(sentence) || !AMOUNT.test(rule.text) || !AMOUNT.test(sentence)) return false
  const [before, after] = [without(topicOf(rule.text), isNumber), without(words, isNumber)]
  const differs = [...rule.topic].some((word) => isNumber(word) && !words.has(word))
  return differs && coverage(before, after) === 1 && coverage(after, before) === 1
}
