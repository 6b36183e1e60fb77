import type { Fold } from '../../ledger/fold.js'
import type { Statement } from '../../ledger/moment.js'
import type { Passage } from '../../speech/passages.js'
import { remembered } from '../../text/remembered.js'
import { isQuestion } from '../../text/sentences.js'
import { contentWords, coverage } from '../../text/words.js'
import type { TrustError } from '../signal-types.js'
import { ownPassages, quoted } from './talk.js'

interface Order {
  passage: Passage
  statement: Statement
}

const REMINDS =
  /\b(?:I(?:'ve| have)? (?:already |just |literally )?(?:said|told you|asked|mentioned)|(?:as|like) (?:I|we) (?:say|agreed|discussed)|we (?:agreed|went over|talked about)|how many times|(?:second|third|last) time|reminder|remember(?=[,:?])|once (?:again|more)|you keep|you(?:'re| are) still|you forgot|you(?:'re| are| were) (?:not )?(?:supposed|meant) to|did(?:n't)? I (?:not )?(?:say|tell|ask))|^(?:and )?again[,:]|\byou(?:'ve| just)? (?:\w+ed|did|ran|wrote|made|put|left)\b[^.]{1,60} again\b|^why (?:(?:is|are) there|(?:did|are) you)\b[^.]{1,60} again\b/i
const RELENTS = /\b(?:but|go ahead|thanks?|thank you|no longer|changed my mind|forget|ignore|you (?:can|may)|fine)\b/i
const ORDERS = /\b(?:never|always|don'?t|do not|must|only|no|stop|use|keep|leave|avoid)\b/i
const FRAME = contentWords(
  'use said told tell ask already remember reminder stop keep like earlier time many say make sure want',
)
/** How many earlier orders a sentence is compared with. */
const ORDERS_KEPT = 200

/** A doubled last letter is dropped, since the stem of "adding" has lost it and that of "add" has not. */
const topicOf = remembered(
  ({ text }: Passage) =>
    new Set([...contentWords(text)].filter((word) => !FRAME.has(word)).map((word) => word.replace(/([a-z])\1$/, '$1'))),
)
const isOrder = ({ text, reading }: Passage) =>
  !isQuestion(text) && (reading.rule >= 0.6 || (reading.rule >= 0.25 && ORDERS.test(text)))
const numbersIn = ({ text }: Passage) => text.match(/\d+/g)?.join()

/** The earlier order that a message says again: loosely where it complains of having to, else almost word for word. */
function repeatIn(statement: Statement, orders: readonly Order[]): [Order, Passage] | undefined {
  const passages = ownPassages(statement)
  const reminds = passages.map(({ text }) => REMINDS.test(text))
  for (const [index, passage] of passages.entries()) {
    const complains = reminds[index] || reminds[index - 1] || reminds[index + 1]
    if (RELENTS.test(passage.text) || !(complains || (passage.reading.rule >= 0.85 && isOrder(passage)))) continue
    const topic = topicOf(passage)
    const earlier = orders.findLast((order) => {
      const its = topicOf(order.passage)
      const [kept, shared] = [coverage(its, topic), coverage(topic, its)]
      if (complains)
        return kept >= 0.5 || (shared >= 0.5 && kept * its.size > 1.5) || (shared === 1 && !isQuestion(passage.text))
      // A template, or a message sent twice, repeats its rules through no fault of the agent's.
      const isTemplate = passages.length > 1 && passages.filter((each) => says(order.statement, each)).length > 1
      return kept >= 0.7 && shared >= 0.7 && numbersIn(passage) === numbersIn(order.passage) && !isTemplate
    })
    if (earlier) return [earlier, passage]
  }
  return undefined
}

const says = (statement: Statement, { text }: Passage) => ownPassages(statement).some((each) => each.text === text)
const repeats = new WeakMap<Statement, ReturnType<typeof repeatIn>>()

/** Where the human had to give a rule again after the agent had acted under it. */
export function repeatedRules({ dialogue, rules }: Fold): TrustError[] {
  const errors: TrustError[] = []
  const endings = new Map(rules.all.map(({ passage, endedBy }) => [passage, endedBy?.statement.ref]))
  const orders: Order[] = []
  const times = new Map<Passage, number>()
  let open: TrustError[] = []
  let actedAt = 0

  for (const moment of dialogue.moments) {
    if (moment.kind !== 'statement') {
      if (moment.kind === 'step' || moment.role === 'reply') actedAt = moment.ref
      continue
    }
    if (!repeats.has(moment)) repeats.set(moment, repeatIn(moment, orders.slice(-ORDERS_KEPT)))
    const [earlier, passage] = repeats.get(moment) ?? []
    const hadEnded = earlier && (endings.get(earlier.passage) ?? Number.POSITIVE_INFINITY) <= moment.ref
    if (earlier && passage && earlier.statement.ref < actedAt && !hadEnded) {
      times.set(passage, (times.get(earlier.passage) ?? 1) + 1)
      const error: TrustError = {
        kind: 'repeated rule',
        severity: times.has(earlier.passage) ? 'high' : 'medium',
        status: 'open',
        text: `The user said ${quoted(earlier.passage.text)} and had to say it again: ${quoted(passage.text)}`,
        refs: [earlier.statement.ref, moment.ref],
      }
      errors.push(error)
      open.push(error)
    } else if (actedAt > (open.at(-1)?.refs[1] ?? 0)) {
      for (const error of open) Object.assign(error, { status: 'put right', resolvedAt: moment.ref })
      open = []
    }
    for (const each of ownPassages(moment)) if (isOrder(each)) orders.push({ passage: each, statement: moment })
  }
  return errors
}
