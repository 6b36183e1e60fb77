import { outline } from '../briefing/outline.js'
import type { Fold } from '../ledger/fold.js'
import { lengthOf, type Remark } from '../ledger/moment.js'
import { redact } from '../secrets/redact.js'
import type { Turn } from '../signals/threads/turns.js'
import { covers, type Thread } from '../signals/threads.js'
import { isPleasantry } from '../speech/narration.js'
import { excerpt } from '../text/excerpt.js'
import { spaceAfter } from '../text/sentences.js'
import { describe, relativeTo } from '../work/describe.js'
import type { LiveFocus, LiveItem } from './state-types.js'

const GIST = { least: 70, most: 240 }
const SHORT_REQUEST = 60

/** The first sentences of a text of the agent's that say anything. */
export function gistOf({ text }: Remark, { work, steering }: Fold): string {
  const { units } = outline(relativeTo(work.folder, redact(text.slice(0, 3000))))
  let gist = ''
  for (const { kind, spans } of units) {
    const words = spans
      .map(({ text }, index) => text.replace(index < spans.length - 1 ? /^[-*] |[.,;:]$/g : /^[-*] /, ''))
      .join('; ')
    if (kind === 'code' || isPleasantry(words) || steering.isDropped(words)) continue
    gist += spaceAfter(gist) + words
    if (gist.length >= GIST.least && !/[:：]$/.test(gist)) break
  }
  return excerpt(gist, GIST.most)
}

/** What is being worked on now. `requests` are the ledger's. */
export function focusOf(fold: Fold, turn: Turn | undefined, threads: Thread[], requests: LiveItem[]): LiveFocus {
  const { focus } = fold.steering
  const redirect = focus && { on: focus.on, not: focus.not }
  if (!turn) return { turn: 'human', redirect }
  const { request, moments } = turn
  const { folder } = fold.work
  const last = moments.findLast((moment) => moment.kind !== 'step' || !moment.byHuman)
  const isOver = last !== undefined && (last === turn.reply || last.ref <= (fold.dialogue.turnEnds.at(-1) ?? 0))
  const remark = moments.findLast((moment) => moment.kind === 'remark')
  const call = last?.kind === 'step' ? last : undefined
  const outcome = call?.outcome === 'none' ? 'no result yet' : call?.outcome
  return {
    turn: isOver || call?.outcome === 'rejected' || (last?.kind === 'remark' && last.cutOff) ? 'human' : 'agent',
    thread: threads.findLast((thread) => covers(thread, request.ref))?.id,
    request: requests.findLast(({ refs }) => refs[0] === request.ref),
    answers: lengthOf(request.passages) <= SHORT_REQUEST ? request.question : undefined,
    agentSaid: (remark && gistOf(remark, fold)) || undefined,
    lastCall: call && `${describe(call, folder, 90)} (${outcome})`,
    redirect,
  }
}
