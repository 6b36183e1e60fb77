import type { Fold } from '../../ledger/fold.js'
import type { Moment, Remark } from '../../ledger/moment.js'
import { breaksOff } from '../../speech/narration.js'
import { remembered } from '../../text/remembered.js'
import { isQuestion } from '../../text/sentences.js'
import type { TrustError } from '../signal-types.js'
import { dutiesIn } from './duties-in.js'
import type { Duty } from './duty.js'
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
/** The agent waits for the human or for a job. */
const WAITS = /\b(?:once|when|after|as soon as|wait\w*|background|(?<!to )confirm|approve|and I(?:'ll| will))\b/i
/** Taking a rule on board promises nothing for this turn. */
const HABIT = /\b(?:before|every|each|whenever|from here|future|new code)\b/i
const ASKS = /^(?:please|paste|send|share|give(?! me a)|show|point|pick|choose)\b/i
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

/** What can be promised and kept without a call: talking, waiting, holding back, and ways of working. */
const NEEDS_NO_CALL =
  /^(?:(?:now|also|just|first|still|simply|definitely|certainly|gladly|go ahead and|try to|make sure to|be sure to) ){0,2}(?:(?:be|keep|leave|wait|stop|stay|stand|hold|pause|remember|bear|note|avoid|stick|use|follow|treat|assume|consider|think|let|know|report|tell|say|explain|summari[sz]e|answer|ask|flag|mention|admit|need|have|see|trust|respect|defer|skip|ignore|continue|resume|pick|take|get|watch|monitor|notify|ping|help|call|refrain|end|wrap|only|do (?:that|so|my|better))\b|\w+ (?:\w+ )?(?:aside|through|on)\b)/i
/** "Pushing to the branch now." has no verb but its first word. */
const UNDER_WAY =
  /^(?:(?:ok|okay|on it|sure|right|got it|good|great)[,—–: -]+)?(?:I'm |I am )?(?:now |just )?(?!(?:no|some|every|any)thing|waiting|leaving|keeping|stopping|holding|standing|watching|monitoring|remaining|missing|pending|existing|following|passing|failing|working as|looking (?:good|forward))[\w-]{2,}ing (?!.*\b(?:is|are|was|were|has|works|takes|passes|fails|should|will|would|can|gives|shows|returns|fixed|fixes|means|makes)\b)[^,;]{1,100}$/i
const SOON =
  /\b(?:now|next|first|right away)[.…!]*$|(?:\.\.\.|…)$|^\S+ (?:it|them|that|this|the)\b.*:$|^(?:starting|beginning|proceeding|I'm|I am)\b/i
const HOLD_ON =
  /^(?:(?:one|just a|give me a) (?:moment|sec|minute)|(?:hold|hang) on|stand by|bear with me|on it\b|working on it)/i
const ACT: Duty = { name: 'act on it', kind: 'file', word: /$^/, isDoneBy: () => true }

function announcesCall(sentence: string): boolean {
  const opening = PROMISES.exec(sentence)
  if (opening) return !NEEDS_NO_CALL.test(sentence.slice(opening.index + opening[0].length))
  return HOLD_ON.test(sentence) || (UNDER_WAY.test(sentence) && SOON.test(sentence))
}

/** What a remark's last sentences say is about to be done. */
const partingPledges = remembered((remark: Remark): Pledge[] => {
  const sentences = sentencesOf(remark).slice(-3)
  // A promise that follows a question or an offer waits for the answer.
  if (sentences.some((each) => isQuestion(each) || CONDITIONAL.test(each) || WAITS.test(each) || ASKS.test(each)))
    return []
  const sentence = sentences.slice(-2).findLast((each) => !HABIT.test(each) && announcesCall(each))
  if (sentence === undefined) return []
  const named = pledgesIn(remark).filter((pledge) => pledge.sentence === sentence)
  return named.length > 0 ? named : [{ duty: ACT, sentence, ref: remark.ref }]
})

/** The pledges of a remark such as "Now let me run the tests", where nothing follows until the human writes again. */
function stopsOn(remark: Remark, next?: Moment): Pledge[] | undefined {
  if (next?.kind !== 'statement' || next.channel !== 'prompt' || remark.cutOff) return undefined
  const brokenOff = breaksOff(remark.text) ? pledgesIn(remark) : undefined
  const pledges = brokenOff?.length ? brokenOff : partingPledges(remark)
  return pledges.length > 0 ? pledges : brokenOff
}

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
      const stopsShort = stopsOn(moment, moments[index + 1])
      for (const pledge of stopsShort ?? (closes(moment) ? [] : pledgesIn(moment)))
        if (pending.size < OPEN_AT_MOST) pending.set(pledge.duty.name, pledge)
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
