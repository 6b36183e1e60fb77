import { outline } from '../briefing/outline.js'
import type { Fold } from '../ledger/fold.js'
import { lengthOf, type Remark, type Statement } from '../ledger/moment.js'
import { redact } from '../secrets/redact.js'
import { topicOf } from '../signals/threads/topic.js'
import type { Turn } from '../signals/threads/turns.js'
import { covers, type Thread } from '../signals/threads.js'
import { announcesWork, isPleasantry } from '../speech/narration.js'
import { oneLine } from '../text/clip.js'
import { excerpt } from '../text/excerpt.js'
import { spaceAfter, splitSentences } from '../text/sentences.js'
import { describe, relativeTo } from '../work/describe.js'
import type { LiveFocus, LiveItem } from './state-types.js'

const GIST = { least: 70, most: 240 }
const LEADS_IN = /[:：]$/
const SHORT_REQUEST = 60
const NARRATION_LENGTH = 300

/** The first sentences of a text of the agent's that say anything. */
export function gistOf({ text }: Remark, { work, steering }: Fold): string {
  const { units } = outline(relativeTo(work.folder, redact(text.slice(0, 3000))))
  let gist = ''
  const lastProse = units.findLastIndex(({ kind }) => kind !== 'code')
  for (const [place, { kind, spans }] of units.entries()) {
    const words =
      kind === 'code'
        ? spans.map(({ text }) => text).join(' ')
        : spans
            .map(({ text }, index) => text.replace(index < spans.length - 1 ? /^[-*] |[.,;:]$/g : /^[-*] /, ''))
            .join('; ')
    // Code says less than prose, so it is shown only where the text would otherwise end on its lead-in.
    if (
      (kind === 'code' && (place < lastProse || !LEADS_IN.test(gist))) ||
      isPleasantry(words) ||
      steering.isDropped(words)
    )
      continue
    gist += spaceAfter(gist) + words
    if (gist.length >= GIST.least && !LEADS_IN.test(gist)) break
  }
  return excerpt(gist, GIST.most)
}

/** What a short request answers: the agent's question or, for a bare "do that", the start of its reply. */
export function contextOf(request: Statement, before: Turn | undefined, fold: Fold): string | undefined {
  const length = lengthOf(request.passages)
  if (length > SHORT_REQUEST) return undefined
  const { words, leansBack } = topicOf(request)
  return (
    request.question ?? ((leansBack && words.size === 0 && before?.reply && gistOf(before.reply, fold)) || undefined)
  )
}

/** A host logs the agent's words a moment before the call that they announce. */
const isNarration = ({ text }: Remark) =>
  text.length < NARRATION_LENGTH && announcesWork(splitSentences(oneLine(text).replaceAll('’', "'")).at(-1) ?? '')

/** What is being worked on now. `requests` are the ledger's. */
export function focusOf(fold: Fold, turns: readonly Turn[], threads: Thread[], requests: LiveItem[]): LiveFocus {
  const { focus } = fold.steering
  const redirect = focus && { on: focus.on, not: focus.not }
  const turn = turns.at(-1)
  if (!turn) return { turn: 'human', redirect }
  const { request, moments } = turn
  const { folder } = fold.work
  const last = moments.findLast((moment) => moment.kind !== 'step' || !moment.byHuman)
  const goesOn = last?.kind === 'remark' && last.role === 'working' && isNarration(last)
  const isOver = last && !goesOn && (last === turn.reply || last.ref <= (fold.dialogue.turnEnds.at(-1) ?? 0))
  const item = requests.findLast(({ refs }) => refs[0] === request.ref)
  const isWithdrawn = item?.state === 'cancelled' && !requests.some(({ state }) => state === 'open')
  const remark = moments.findLast((moment) => moment.kind === 'remark')
  const call = last?.kind === 'step' ? last : undefined
  const outcome = call?.outcome === 'none' ? 'no result yet' : call?.outcome
  return {
    turn:
      isOver || isWithdrawn || call?.outcome === 'rejected' || (last?.kind === 'remark' && last.cutOff)
        ? 'human'
        : 'agent',
    thread: threads.findLast((thread) => covers(thread, request.ref))?.id,
    request: item && goesOn && !isWithdrawn ? { ...item, state: 'open' } : item,
    answers: contextOf(request, turns.at(-2), fold),
    agentSaid: (remark && gistOf(remark, fold)) || undefined,
    lastCall: call && `${describe(call, folder, 90)} (${outcome})`,
    redirect,
  }
}
