import type { Remark } from '../ledger/moment.js'
import { admitsError } from '../speech/narration.js'
import { isEdit } from '../work/files.js'
import type { Scene } from './scene.js'

/** The turns, by how long ago, whose reply no longer stands, each with the words that say why. */
export function overturnedTurns({ moments, steps, turnsAgo, fold }: Scene): Map<number, string> {
  const turns = new Map<number, string>()
  const changes = new Map<number, { made: number; removed: number }>()
  for (const step of steps) {
    if (step.role === 'shell' || step.outcome !== 'ok' || !isEdit(step)) continue
    const counts = changes.get(turnsAgo(step.ref)) ?? { made: 0, removed: 0 }
    changes.set(turnsAgo(step.ref), counts)
    counts.made += Number(step.role === 'write')
    counts.removed += Number(
      step.role === 'write' && turnsAgo(fold.work.removedAt.get(step) ?? step.ref) < turnsAgo(step.ref),
    )
  }
  for (const [turn, { made, removed }] of changes)
    if (made > 0 && removed === made) turns.set(turn, 'its new files were later removed')
  for (const {
    state,
    refs: [asked = 0, answered],
  } of fold.dialogue.answeredApprovals) {
    if (state === 'refused' && !changes.has(turnsAgo(asked)))
      turns.set(turnsAgo(asked), `offer declined at ${answered}`)
  }
  for (const [index, moment] of moments.entries()) {
    const [reply, objection] = [moments[index - 2], moments[index - 1]]
    if (moment.kind !== 'remark' || objection?.kind !== 'statement' || reply?.kind !== 'remark') continue
    // Work that was done stays done, whatever the human found missing from it.
    if (admitsError(moment.text) && !changes.has(turnsAgo(reply.ref)))
      turns.set(turnsAgo(reply.ref), `challenged at ${objection.ref}`)
  }
  for (const ref of fold.steering.disputed) turns.set(turnsAgo(ref), 'the user called this wrong')
  return turns
}

/** For a remark of the last turn: the human's next words, where the agent then conceded. */
export function objections({ moments, turnStart }: Scene): (remark: Remark) => number | undefined {
  const talk = moments.filter(({ kind, ref }) => kind !== 'step' && ref >= turnStart)
  const overruledAt = new Map<object, number>()
  let objection: number | undefined
  for (let index = talk.length - 1; index >= 0; index--) {
    const [moment, next] = [talk[index], talk[index + 1]]
    if (moment?.kind === 'statement')
      objection = next?.kind === 'remark' && admitsError(next.text) ? moment.ref : undefined
    else if (moment && objection) overruledAt.set(moment, objection)
  }
  return (remark) => overruledAt.get(remark)
}
