import type { Moment } from '../../core/ledger/moment.js'
import { asksOnly } from '../../core/ledger/requests.js'
import { type Turn, typedSentences } from '../../core/signals/threads/turns.js'
import { oneLine, splitLines } from '../../core/text/clip.js'
import { excerpt } from '../../core/text/excerpt.js'
import { isQuestion, splitSentences } from '../../core/text/sentences.js'

export interface NextAction {
  text: string
  by: 'user' | 'agent'
}

export const NEXT_ACTION_LENGTH = 600
const REPLY_END = 4000
const NEXT = '(?:(?:the|our|my|your) )?(?:(?:recommended|suggested|proposed|natural|concrete|immediate) )?next'
/** Of later, and so not done by the turn in which it is said. */
const FOR_LATER = new RegExp(
  String.raw`(?:^|, | [-–—] )${NEXT} (?:action|step|task|move)(?: is| will be| would be|:)|^next:|^(?:after|once) (?:the compaction|compacting|(?:we|you)(?:'ve)? compact(?:ed)?)\b`,
  'i',
)
const AGENT_PLANS =
  /^(?:next[,:]? (?:i|we)(?:'ll| will| need to| should)|(?:up next|next up)(?:[:,]| [-–—]| is)|next (?:in|on) (?:the )?\w+ is )|^(?:i|we)(?:'ll| will) .{3,200} next\.?$/i
const HEADING = new RegExp(
  String.raw`^(?:${NEXT}(?: (?:action|step|move)s?)?|up next|next up|what's next)(?:, in \w+ order)?:?$`,
  'i',
)
const MARKUP = /^(?:#+ |[-*•] (?:\[ \] )?|\d{1,2}[.)] )|\*\*/g

function inReply(reply: string): string | undefined {
  const prose = reply.replace(/```[\s\S]*?(?:```|$)/g, '').slice(-REPLY_END)
  const lines = splitLines(prose.replaceAll('’', "'"))
    .map((line) => oneLine(line).replace(MARKUP, ''))
    .filter(Boolean)
  return lines
    .flatMap((line, at) =>
      HEADING.test(line)
        ? (lines[at + 1] ?? [])
        : splitSentences(line).filter((sentence) => FOR_LATER.test(sentence) || AGENT_PLANS.test(sentence)),
    )
    .findLast((text) => !isQuestion(text) && !text.endsWith(':'))
}

const doesWork = (moment: Moment) => moment.kind === 'step' && moment.role !== 'read' && moment.role !== 'search'

/** The next action in the words of whoever last stated one. One that work has followed may be done, and is not given. */
export function statedNextAction(turns: readonly Turn[]): NextAction | undefined {
  for (const { request, reply, moments } of turns.toReversed()) {
    const hasWorked = moments.some(doesWork)
    const users = hasWorked
      ? undefined
      : typedSentences(request).findLast((each) => FOR_LATER.test(each) && !isQuestion(each))
    const text = users ?? (reply && inReply(reply.text))
    if (text) return { text: excerpt(text, NEXT_ACTION_LENGTH), by: users ? 'user' : 'agent' }
    // Only a question in passing leaves an earlier plan as it was.
    if (hasWorked || !asksOnly(request)) break
  }
  return undefined
}
