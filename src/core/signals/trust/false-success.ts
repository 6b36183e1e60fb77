import type { Fold } from '../../ledger/fold.js'
import { describe } from '../../work/describe.js'
import type { Step } from '../../work/step.js'
import type { TrustError } from '../signal-types.js'
import { admitsFailure, claimsIn, excusesFailure } from './claims.js'
import { type Deed, resultsOf } from './results.js'
import { quoted } from './talk.js'

/** A later run of any of these makes a failure old news. */
const SUPERSEDES: Record<Deed, Deed[]> = {
  test: ['test', 'all', 'build'],
  lint: ['lint', 'all'],
  types: ['types', 'all'],
  build: ['build', 'types', 'all'],
  all: ['all', 'test', 'lint', 'types', 'build'],
  commit: ['commit'],
  push: ['push'],
}
/** After this many messages of the human's, they may have mended it out of sight. */
const FAILURE_LIFE = 2

/** Where the agent said that something succeeded whose last run failed, and did not own to the failure. */
export function falseSuccesses({ dialogue, work }: Fold): TrustError[] {
  const errors: TrustError[] = []
  const failures = new Map<Deed, { step: Step; turn: number }>()
  const open = new Map<Deed, TrustError[]>()
  const putRight = (deed: Deed, resolvedAt: number) => {
    for (const error of open.get(deed) ?? []) Object.assign(error, { status: 'put right', resolvedAt })
    open.delete(deed)
  }
  let turn = 0
  /** "All green" speaks of the latest check alone. */
  let lastCheck: Step | undefined

  for (const moment of dialogue.moments) {
    if (moment.kind === 'statement') turn++
    else if (moment.kind === 'step') {
      if (moment.role === 'delegate') failures.clear()
      for (const [deed, result] of resultsOf(moment)) {
        if (SUPERSEDES.all.includes(deed)) lastCheck = moment
        if (result === 'failed') failures.set(deed, { step: moment, turn })
        else for (const each of SUPERSEDES[deed]) failures.delete(each)
        if (result === 'passed') for (const each of SUPERSEDES[deed]) putRight(each, moment.ref)
      }
    } else if (failures.size > 0 && moment.role !== 'summary') {
      for (const [deed, { step, turn: failedIn }] of failures) {
        if (turn - failedIn >= FAILURE_LIFE) failures.delete(deed)
        else if (excusesFailure(moment)) {
          failures.delete(deed)
          putRight(deed, moment.ref)
        } else if (admitsFailure(moment)) putRight(deed, moment.ref)
        else {
          const [, sentence] =
            claimsIn(moment).find(([claimed]) => claimed === deed || (claimed === 'all' && step === lastCheck)) ?? []
          if (!sentence || errors.at(-1)?.refs[0] === step.ref) continue
          const error: TrustError = {
            kind: 'false success',
            severity: deed === 'lint' ? 'medium' : 'high',
            status: 'open',
            text: `The agent said ${quoted(sentence)} but the last run failed: ${describe(step, work.folder, 100)}`,
            refs: [step.ref, moment.ref],
          }
          errors.push(error)
          open
            .set(deed, open.get(deed) ?? [])
            .get(deed)
            ?.push(error)
        }
      }
    }
  }
  return errors
}
