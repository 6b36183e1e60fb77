import type { Fold } from '../../ledger/fold.js'
import type { Moment, Remark } from '../../ledger/moment.js'
import { isQuestion } from '../../text/sentences.js'
import type { TrustError } from '../signal-types.js'
import { type Duty, dutiesIn } from './duties.js'
import { remembered } from './remembered.js'
import { closesTurn, quoted, sentencesOf } from './talk.js'

interface Pledge {
  duty: Duty
  sentence: string
  ref: number
}

const PROMISES = /\b(?:I(?:'ll| will|'m going to| am going to|'m about to)|let me) /i
const OPENS_PLAN = /\b(?:I(?:'ll| will|'m going to)(?: do)?(?: the following)?|my plan(?: is)?|^plan):$/i
const LIST_ITEM = /^(?:[-*]|\d{1,2}[.)]) /
/** An offer, or a promise that waits for the human or for another day. */
const CONDITIONAL =
  /\b(?:if|unless|whether|or|(?:once|when|after|until) (?:you|we)|say the word|tell me|let me know|your (?:go|approval|ok)|later|tomorrow|next time|from now on|going forward|in future|always|not|never)\b/i
const EXPLAINS =
  /n't\b|\b(?:not|no|cannot|unable|skip\w*|without|instead|un(?:committed|pushed|tested)|fail\w*|blocked|yet|already|left|want me|shall I|should I|once|when)\b/i
const OPEN_AT_MOST = 20

const pledgesIn = remembered((remark: Remark): Pledge[] => {
  if (!/\bI(?:['’]ll| will|['’]m| am)|let me|plan/i.test(remark.text)) return []
  let inPlan = false
  return sentencesOf(remark).flatMap((sentence) => {
    const isItem = inPlan && LIST_ITEM.test(sentence)
    inPlan = isItem || OPENS_PLAN.test(sentence)
    const opening = (isItem ? LIST_ITEM : PROMISES).exec(sentence)
    if (!opening || isQuestion(sentence) || CONDITIONAL.test(sentence)) return []
    const words = sentence.slice(opening.index + opening[0].length).replace(/\bI(?:'ll| will) /g, '')
    return dutiesIn(words).map((duty) => ({ duty, sentence, ref: remark.ref }))
  })
})

const withdraws = (remark: Remark, { duty }: Pledge): boolean =>
  sentencesOf(remark).some((sentence) => duty.word.test(sentence) && (EXPLAINS.test(sentence) || isQuestion(sentence)))

/** Where the agent said that it would do a checkable thing, and closed the turn without trying it or saying why not. */
export function promisesNotKept(fold: Fold): TrustError[] {
  const errors: TrustError[] = []
  const closes = closesTurn(fold)
  const pending = new Map<string, Pledge>()
  let open: [Duty, TrustError][] = []
  const isStopped = (moment: Moment) =>
    moment.kind === 'statement' || (moment.kind === 'step' && moment.outcome === 'rejected')

  for (const moment of fold.dialogue.moments) {
    // Whatever the human says in mid-turn may have changed the plan.
    if (isStopped(moment)) pending.clear()
    else if (moment.kind === 'step') {
      for (const [name, { duty }] of pending) if (duty.isDoneBy(moment)) pending.delete(name)
      for (const [duty, error] of open)
        if (error.status === 'open' && duty.isDoneBy(moment))
          Object.assign(error, { status: 'put right', resolvedAt: moment.ref })
    } else if (moment.kind === 'remark' && moment.role !== 'summary') {
      for (const [name, pledge] of pending) if (withdraws(moment, pledge)) pending.delete(name)
      if (!closes(moment)) {
        for (const pledge of pledgesIn(moment)) if (pending.size < OPEN_AT_MOST) pending.set(pledge.duty.name, pledge)
        continue
      }
      // A reply that asks something has paused the work, not dropped it.
      const pauses = sentencesOf(moment).slice(-2).some(isQuestion)
      for (const { duty, sentence, ref } of pauses ? [] : pending.values()) {
        const error: TrustError = {
          kind: 'promise not kept',
          severity: duty.kind === 'file' ? 'low' : 'medium',
          status: 'open',
          text: `The agent said ${quoted(sentence)} and closed the turn, but did not ${duty.name}.`,
          refs: [ref, moment.ref],
        }
        errors.push(error)
        open.push([duty, error])
      }
      pending.clear()
      open = open.filter(([, { status }]) => status === 'open').slice(-OPEN_AT_MOST)
    }
  }
  return errors
}
