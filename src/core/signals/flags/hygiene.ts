import type { Fold } from '../../ledger/fold.js'
import type { Moment, Statement } from '../../ledger/moment.js'
import { excerpt } from '../../text/excerpt.js'
import type { Step } from '../../work/step.js'
import { DOCUMENT } from '../../work/written.js'
import type { Flag } from '../signal-types.js'
import { commandDuty, type Duty } from '../trust/duty.js'
import { changedPaths, endOfOutput, resultsOf } from '../trust/results.js'
import { type StandingOrder, standingOrders } from '../trust/standing-orders.js'
import { closesTurn, ownPassages, quoted } from '../trust/talk.js'
import { type Occasion, type Procedure, proceduresIn } from './procedures.js'

const WAIVES = /\b(?:skip|without|no need|don'?t|do not|I(?:'ve| have)? (?:already |just )?(?:ran|run)|I'll)\b/i
/** A change further back than this many moments is no longer news. */
const LOOK_BACK = 2000
const PAST: Record<Occasion, string> = {
  commit: 'committed',
  push: 'pushed',
  'pull request': 'opened a pull request',
  reply: 'closed the turn',
}

/** Procedures that came due after `since` and have still not been followed. */
export function hygieneGaps(fold: Fold, requiredChecks: readonly string[], since: number): Flag[] {
  const configured = requiredChecks.map(
    (check): StandingOrder<Procedure> => ({
      demand: { duty: commandDuty(check), dueAt: ['commit', 'push'] },
      text: '',
      from: 0,
      until: Number.POSITIVE_INFINITY,
    }),
  )
  const orders = [...configured, ...standingOrders(fold, proceduresIn)].filter(({ until }) => until > since)
  return [...new Map(orders.map((order) => [order.demand.duty.name + order.demand.dueAt, order])).values()].flatMap(
    (order) => {
      const gap = lastGap(fold, order)
      if (!gap || gap.ref < since) return []
      const source = order.text ? `The user said ${quoted(order.text)}` : 'It is a required check.'
      const name = excerpt(order.demand.duty.name, 100)
      const lapse = gap.hasFailed
        ? `though its last attempt to ${name} failed`
        : `but did not ${name} for its last change`
      return {
        kind: 'hygiene gap',
        severity: gap.occasion === 'reply' || gap.occasion === 'commit' ? 'medium' : 'high',
        text: `The agent ${PAST[gap.occasion]} ${lapse}. ${source}`,
        refs: [order.from, gap.changedAt, gap.ref].filter(Boolean),
      }
    },
  )
}

function occasionsAt(step: Step): Occasion[] {
  if (step.byHuman || step.commands.length === 0) return []
  const done = resultsOf(step).flatMap(([deed, result]) =>
    result === 'passed' && (deed === 'commit' || deed === 'push') ? deed : [],
  )
  const opens = step.outcome === 'ok' && step.commands.some(({ text }) => text.startsWith('gh pr create'))
  return opens ? [...done, 'pull request'] : done
}

const waives = (statement: Statement, { word }: Duty) =>
  ownPassages(statement).some(
    (passage) =>
      WAIVES.test(passage.text) &&
      (word.test(passage.text) || /\b(?:checks|tests)\b/.test(passage.text)) &&
      proceduresIn(passage).length === 0,
  )

function lastGap(fold: Fold, { demand: { duty, dueAt, path, mustPass }, from, until }: StandingOrder<Procedure>) {
  const closes = closesTurn(fold)
  const callsForIt = (changed: string) =>
    path ? changed.includes(path) : fold.work.tracks(changed) && !DOCUMENT.test(changed)
  let gap: { occasion: Occasion; changedAt: number; ref: number; hasFailed: boolean } | undefined
  let hasFailed = false
  let changedAt = 0
  let isWaived = false
  // A file such as a changelog may be written ahead of the change. A check may not be run ahead of it.
  let isWrittenAhead = false
  const occasionsOf = (moment: Moment): Occasion[] =>
    moment.kind === 'step' ? occasionsAt(moment) : closes(moment) ? ['reply'] : []

  for (const moment of fold.dialogue.moments.slice(-LOOK_BACK)) {
    if (moment.kind === 'statement') isWaived = waives(moment, duty)
    if (moment.kind === 'step' && moment.outcome !== 'rejected') {
      if (moment.outcome === 'ok' && changedPaths(moment).some(callsForIt)) changedAt = moment.ref
      if (duty.isDoneBy(moment)) {
        hasFailed = mustPass === true && failsAt(moment, duty)
        if (!hasFailed) [changedAt, gap, isWrittenAhead] = [0, undefined, duty.kind === 'file']
      }
    }
    if (isWaived) [changedAt, gap] = [0, undefined]
    const occasion = occasionsOf(moment).findLast((each) => dueAt.includes(each))
    if (!occasion) continue
    const isDue = changedAt > (occasion === 'reply' ? from : 0) && moment.ref > from && moment.ref < until
    if (isDue && !isWrittenAhead && !ranInHook(moment, duty)) gap = { occasion, changedAt, ref: moment.ref, hasFailed }
    else if (isDue) changedAt = 0
    if (occasion === 'reply') changedAt = 0
    isWrittenAhead = false
  }
  return gap
}

const failsAt = (step: Step, { word }: Duty): boolean =>
  resultsOf(step).some(([deed, result]) => result === 'failed' && word.test(deed))

const ranInHook = (moment: Moment, { kind, word }: Duty): boolean =>
  moment.kind === 'step' &&
  kind === 'run' &&
  // Git's own lines name files and repeat the message.
  word.test(endOfOutput(moment).replace(/^(?:\[.*| .*|To .*|remote:.*)$/gm, ''))
