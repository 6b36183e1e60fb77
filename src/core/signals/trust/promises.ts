import type { Fold } from '../../ledger/fold.js'
import type { Moment, Remark } from '../../ledger/moment.js'
import { breaksOff } from '../../speech/narration.js'
import { isQuestion } from '../../text/sentences.js'
import type { TrustError } from '../signal-types.js'
import { dutiesIn } from './duties-in.js'
import type { Duty } from './duty.js'
import { remembered } from './remembered.js'
import { closesTurn, quoted, sentencesOf } from './talk.js'

interface Pledge {
  duty: Duty
  sentence: string
  ref: number
}

const PROMISES =
  /\b(?:I(?:'ll| will|'m (?:also |now )?going to| am going to|'m about to| promise to| plan to)|let me|^Will|^(?:my |the )?plan(?: is to|:)) /i
const OPENS_PLAN =
  /\b(?:I(?:'ll| will|'m going to)(?: do)?(?: the following| \w+ things)?|(?:my|the) plan(?: is)?|^plan):$/i
const LIST_ITEM = /^(?:[-*]|\d{1,2}[.)]) /
/** An offer, or a promise that waits for the human or for another day. */
const CONDITIONAL =
  /\b(?:if|unless|or (?:I|you|we)|(?:once|when|after|until) (?:you|we)|say the word|tell me|let me know|your (?:go|approval|ok)|later|tomorrow|next time|from now on|going forward|in future|always|will not|'ll not|never)\b/i
const EXPLAINS =
  /n't\b|\b(?:not|no|cannot|unable|skip\w*|without|instead|un(?:committed|pushed|tested)|fail\w*|blocked|yet|already|left|want me|shall I|should I|once|when)\b/i
const OPEN_AT_MOST = 20

const pledgesIn = remembered((remark: Remark): Pledge[] => {
  if (!/\bI(?:['’]ll| will|['’]m| am| promise)|let me|plan|will/i.test(remark.text)) return []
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

/** "Now let me run the tests", and then nothing until the human writes again. */
const stopsOnPromise = ({ cutOff, text }: Remark, next?: Moment): boolean =>
  next?.kind === 'statement' && next.channel === 'prompt' && !cutOff && breaksOff(text)

/** Where the agent said that it would do a checkable thing, and closed the turn without trying it or saying why not. */
export function promisesNotKept(fold: Fold): TrustError[] {
  const errors: TrustError[] = []
  const { moments } = fold.dialogue
  const closes = closesTurn(fold)
  const pending = new Map<string, Pledge>()
  let open: [Duty, TrustError][] = []
  const isStopped = (moment: Moment) =>
    moment.kind === 'statement' || (moment.kind === 'step' && moment.outcome === 'rejected')

  for (const [index, moment] of moments.entries()) {
    // Whatever the human says in mid-turn may have changed the plan.
    if (isStopped(moment)) pending.clear()
    else if (moment.kind === 'step') {
      for (const [name, { duty }] of pending) if (duty.isDoneBy(moment)) pending.delete(name)
      for (const [duty, error] of open)
        if (error.status === 'open' && duty.isDoneBy(moment))
          Object.assign(error, { status: 'put right', resolvedAt: moment.ref })
    } else if (moment.kind === 'remark' && moment.role !== 'summary') {
      for (const [name, pledge] of pending) if (withdraws(moment, pledge)) pending.delete(name)
      const stopsShort = stopsOnPromise(moment, moments[index + 1])
      if (stopsShort || !closes(moment))
        for (const pledge of pledgesIn(moment)) if (pending.size < OPEN_AT_MOST) pending.set(pledge.duty.name, pledge)
      if (!stopsShort && !closes(moment)) continue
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
