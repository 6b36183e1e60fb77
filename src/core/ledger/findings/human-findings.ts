import { typedSentences } from '../../signals/threads/turns.js'
import { clip, GAP } from '../../text/clip.js'
import { excerpt } from '../../text/excerpt.js'
import { remembered } from '../../text/remembered.js'
import { isQuestion, splitSentences } from '../../text/sentences.js'
import { contentWords } from '../../text/words.js'
import type { Statement } from '../moment.js'
import { FINDING_LENGTH, type Finding, REASON_LENGTH } from './finding.js'
import { formulasIn } from './formulas.js'

const CORRECTS =
  /^(?:no+[,.!] (?!thank|that'?s (?:all|it|fine|ok))|nope\b|wrong\b|i meant\b|correction\b|(?:no,? )?(?:that|this)(?:'?s| is) (?:not (?:what|the|it|how|right|true)|wrong)|you (?:misunderstood|misread|forgot|missed)\b|不对|不對|不是|我是说|我是說|違います)/i
const DECIDES =
  /\b(?:let'?s (?:go with|use|call it|stick (?:with|to)|switch to|keep)|(?:we|i)(?:'ll| will) go with|(?:we|i)(?:'ve| have)? decided)\b|^(?:ok,? )?go with\b|^decision: |(?:決定|决定)用/i
/** The answer to such a question reports something, and chooses nothing. */
const ASKS_FOR_FACT = /^(?:\w+ ){0,2}(?:did|was|were|have you|do you (?:have|believe|see|know))\b/i
const BARE_PICK = /^(?:(?:yes|yeah|ok|let's|do|go with|option)[,!]? ){0,4}#?\w\W{0,2}$/i
export const OPTION_KEY = /^(?:- )?(?:(?:option )?(?:\d{1,2}|[A-H])[.):] )/i
const BECAUSE = /,? (?:because|since) /i
const STILL_BROKEN =
  /\b(?:still (?:\w+ ){0,2}(?:broken|fail\w*|same|wrong|happen\w*|crash\w*|not|doesn'?t|see\w*|get\w*)|(?:did|does)(?:n'?t| not) (?:work|help|fix)|not it|same (?:error|issue|problem))\b|还是不|還是不/i

const openingOf = (statement: Statement) => typedSentences(statement).slice(0, 2).join(' ')

/** Whether a message says that the reply before it was off the mark. */
export const objects = remembered((statement: Statement): boolean => {
  const opening = openingOf(statement)
  return (statement.question === undefined && CORRECTS.test(opening)) || STILL_BROKEN.test(opening)
})

/** What the human chose, corrected or defined in a message. */
export const humanFindings = remembered((statement: Statement): Finding[] => {
  const sentences = typedSentences(statement)
  const found = (kind: Finding['kind'], text: string, reason?: string): Finding => ({
    kind,
    text: excerpt(text, FINDING_LENGTH),
    ...(reason && { reason: excerpt(reason, REASON_LENGTH) }),
    origin: 'human',
    refs: [statement.ref],
  })
  const findings = formulasIn(sentences.slice(0, 40).join('\n')).map((formula) => found('formula', formula))
  const opening = openingOf(statement)
  if (statement.channel === 'command') return findings
  if (statement.decides) {
    const choice = choiceIn(statement, opening)
    if (choice) findings.push(found('decision', choice.text, choice.reason))
  } else if (statement.question === undefined && CORRECTS.test(opening)) {
    if (contentWords(opening).size >= 3 && statement.channel !== 'feedback') findings.push(found('correction', opening))
  } else if (sentences.length <= 8) {
    const sentence = sentences.find((each) => DECIDES.test(each) && !isQuestion(each) && contentWords(each).size >= 4)
    const [text, ...reason] = sentence?.split(BECAUSE) ?? []
    if (text) findings.push(found('decision', text, reason.join(', since ')))
  }
  return findings
})

/** Of a long lead-up, the question itself is what must stay. */
function shortened(question: string): string {
  const sentences = splitSentences(question)
  const asked = sentences.findLast(isQuestion)
  return question.length > 150 && asked && asked !== sentences[0] && asked.length < 110
    ? `${clip(sentences[0] ?? '', 145 - asked.length)} ${asked}`
    : question
}

/** A pick with what it answers. A question tool gives the picked option as `label: description`. */
function choiceIn({ question = '', channel }: Statement, words: string): Pick<Finding, 'text' | 'reason'> | undefined {
  if (isQuestion(words) || ASKS_FOR_FACT.test(question)) return undefined
  const parts = question.split(GAP)
  if (channel !== 'answer') {
    const options = parts.filter((part) => !isQuestion(part)).join('; ')
    // A message that quotes an option comments on it.
    if (options.length > 12 && words.includes(options.slice(0, 24))) return undefined
    // An option in a table has its case in the next cell.
    const [option = '', reason] = options.split(' | ')
    if (option && BARE_PICK.test(words)) return { text: option.replace(OPTION_KEY, ''), reason }
    return { text: `${excerpt(option || shortened(question), 150)} → ${words}`, reason }
  }
  const answer = words.replace(OPTION_KEY, '')
  const colon = answer.slice(0, 80).indexOf(': ')
  const label = (colon < 0 ? answer : answer.slice(0, colon)).replace(' (Recommended)', '')
  return {
    text: `${excerpt(shortened(question), 150)} → ${label}`,
    reason: colon < 0 ? undefined : answer.slice(colon + 2),
  }
}
