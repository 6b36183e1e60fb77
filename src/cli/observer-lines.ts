import { costText } from '../core/live/item-lines.js'
import { figure, plural } from '../core/text/clip.js'
import { SOLO_UP_TO } from '../observer/weight.js'
import { localClock } from '../service/clock.js'
import type { ObserverStatus } from '../service/observer/index.js'
import { type Review, reviewerName } from '../service/review.js'
import { columns } from './print.js'

const MODES: Record<ObserverStatus['mode'], string> = {
  off: 'off in the background ("threadkeep config observer true" turns it on)',
  solo: `solo: it starts by itself once the problem weight passes ${SOLO_UP_TO}, or the context fills`,
  waiting: 'waiting for a model: a host\'s plugin lends one, or set one with "threadkeep config observerModel"',
  observing: 'on',
}

export function statusLines(status: ObserverStatus): string[] {
  const { mode, models, weight, readTo, lastRef, notes, accepted, dropped, cost, failures } = status
  const drops = Object.entries(dropped)
  const reasons = drops.length > 0 ? ` (${drops.map(([reason, count]) => `${count} ${reason}`).join(', ')})` : ''
  return columns([
    ['Observer', MODES[mode]],
    ...(models.length > 0 ? [['Models', models.join(', ')]] : []),
    ['Problem weight', weight.toFixed(2)],
    ['Read', `to entry ${readTo} of ${lastRef}, with ${plural(notes, 'note')}`],
    ['Edits', `${accepted} taken, ${drops.reduce((sum, [, count]) => sum + count, 0)} dropped${reasons}`],
    ['Cost', `${costText(cost)}; the cap in the background is ${cost.cap}`],
    ...cost.spending.map(({ model, purpose, calls, input, cacheRead, cacheWrite, output }) => [
      '',
      `${model}, ${purpose === 'asked' ? 'by hand' : `as ${purpose}`}: ${plural(calls, 'call')}, ${figure(input + cacheRead + cacheWrite)} tokens in (${figure(cacheRead)} cached), ${figure(output)} out`,
    ]),
    ...failures.map(({ text, retryAt }) => ['Failing', `${text} Next try from ${localClock(retryAt)}.`]),
  ])
}

export function reviewLines({ verdicts, confidence, isRecorded }: Review): string[] {
  if (confidence === undefined) return []
  const lines = verdicts.flatMap((verdict) => {
    const { points, dropped, failure } = verdict
    const found = failure ? 'no answer' : points.length === 0 ? 'no fault found' : plural(points.length, 'fault')
    return [
      `${reviewerName(verdict)}: ${found}${dropped > 0 ? `; ${dropped} dropped as not in the log` : ''}`,
      ...points.map(({ severity, text, refs }) => `  ${severity}: ${text} [${refs.join('] [')}]`),
    ]
  })
  const unrecorded = isRecorded
    ? ''
    : ' It was not recorded, since the conversation was corrected or rewound meanwhile.'
  return [...lines, '', `Confidence in the briefing: ${confidence.toFixed(2)}.${unrecorded}`]
}
