import type { Moment, Remark } from '../ledger/moment.js'
import { describe } from '../work/describe.js'
import { actionsIn } from '../work/shell.js'
import type { Step } from '../work/step.js'
import type { Draft, Segment } from './draft.js'
import { draftProse } from './prose.js'
import { isReply, type Scene } from './scene.js'
import { StatementDrafter } from './statements.js'
import { draftStep, isWorthShowing, type StepPlace } from './steps.js'

/** The agent's text is read back from the end, until there is this many times more of it than the budget holds. */
const CHARACTERS_READ_PER_TOKEN = 24
/** Beyond that, replies offer only their opening. */
const OPENING_LENGTH = 400
const TOKENS_PER_STEP = 30

/** The steps to offer. Of calls that read the same, and of past commands that do the same, only the last. */
function recentSteps(scene: Scene): Map<Step, StepPlace> {
  const steps = new Map<Step, StepPlace>()
  const latest = new Map<string, StepPlace>()
  for (let index = scene.moments.length - 1; index >= 0; index--) {
    const step = scene.moments[index] as Moment
    if (step.kind !== 'step') continue
    const isNeeded = step.outcome === 'rejected' || scene.unseen.has(step)
    if (!isNeeded && steps.size >= scene.budget / TOKENS_PER_STEP) continue
    const isCurrent = step.ref >= scene.turnStart
    if (!isWorthShowing(step, isCurrent)) continue
    const action = step.outcome === 'ok' && (!isCurrent || steps.size > 8) ? actionsIn(step.commands).join() : ''
    const key = action || describe(step, scene.fold.work.folder, 140)
    const later = latest.get(key)
    if (later && !isNeeded) later.times++
    else latest.set(key, steps.set(step, { stepsAgo: steps.size, times: 1 }).get(step) as StepPlace)
  }
  return steps
}

/** How much of each remark to read. Old ones that could never be chosen are not read at all. */
function remarkLengths(scene: Scene): Map<Remark, number> {
  const lengths = new Map<Remark, number>()
  const allowance = scene.budget * CHARACTERS_READ_PER_TOKEN
  let read = 0
  for (let index = scene.moments.length - 1; index >= 0; index--) {
    const remark = scene.moments[index] as Moment
    if (remark.kind !== 'remark') continue
    const isWhole = read < allowance || remark.role === 'summary' || scene.emphasis(remark.text.slice(0, 4000)) > 1
    if (!isWhole && (remark.role === 'working' || read > 1.5 * allowance)) continue
    const length = isWhole
      ? remark.text.length
      : Math.max(0, remark.text.indexOf('\n', OPENING_LENGTH)) || remark.text.length
    lengths.set(remark, length)
    read += length
  }
  return lengths
}

/** Offers what was said and done, in order: the last turn under Now, and the rest under History. */
export function draftTimeline(draft: Draft, scene: Scene): void {
  const statements = new StatementDrafter(draft, scene)
  const steps = recentSteps(scene)
  const lengths = remarkLengths(scene)
  const lastRemark = scene.fold.dialogue.moments.findLast(({ kind }) => kind === 'remark')
  let request: Segment[] = []
  let rejected: Segment[] = []
  for (const moment of scene.moments) {
    if (moment.kind === 'statement') {
      const shown = statements.add(moment, moment.channel === 'feedback' ? rejected : [])
      if (moment.channel !== 'answer') request = shown
    } else if (moment.kind === 'step') {
      const place = steps.get(moment)
      const line = place ? [draftStep(draft, scene, moment, place)] : []
      if (moment.outcome === 'rejected') rejected = line
    } else if (lengths.has(moment)) {
      const closes = isReply(moment, scene.standing)
      const isSummary = moment.role === 'summary'
      const section = moment.ref >= scene.turnStart && !isSummary ? 'now' : 'history'
      const block = draft.block({
        section,
        ref: moment.ref,
        label: isSummary ? 'Summary' : 'Agent',
        state: isSummary ? "the host's" : closes ? undefined : 'working',
      })
      const recency = scene.recency(moment.ref)
      const isLatest = moment === lastRemark
      // In plain talk the human's words come first; after real work the reply holds what was found.
      const weight = isLatest
        ? 1.5
        : isSummary
          ? 1.5
          : closes
            ? scene.hasTools
              ? 1
              : 0.6
            : section === 'now'
              ? 0.9
              : 0.55
      const options = {
        value: weight * (9 + 28 * recency),
        needs: request,
        isLatest,
        findingsOnly: !closes && !isSummary && section === 'history' && moment.text.length < 1200,
        source: moment,
      }
      draftProse(draft, scene, block, moment.text.slice(0, lengths.get(moment)), options)
    }
  }
  statements.pairEndedRules()
}
