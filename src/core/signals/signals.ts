import type { Fold } from '../ledger/fold.js'
import { confidenceOf } from './confidence.js'
import { distrustOf } from './distrust.js'
import { flagsOf, presentFrom } from './flags/flags.js'
import { withObserved } from './observed.js'
import type { SignalOptions, Signals } from './signal-types.js'
import { brokenRules } from './trust/broken-rules.js'
import { falseSuccesses } from './trust/false-success.js'
import { promisesNotKept } from './trust/promises.js'
import { repeatedRules } from './trust/repeated-rules.js'
import { turnsSince } from './trust/talk.js'

/** What the human should know about a conversation. Changes nothing in the fold. */
export function signalsOf(fold: Fold, options: SignalOptions): Signals {
  const trustErrors = [promisesNotKept, falseSuccesses, repeatedRules, brokenRules]
    .flatMap((find) => find(fold))
    .sort((a, b) => (a.refs.at(-1) ?? 0) - (b.refs.at(-1) ?? 0))
  return {
    trustErrors,
    distrust: distrustOf(trustErrors, turnsSince(fold)),
    flags: flagsOf(fold, trustErrors, options),
    confidence: withObserved(confidenceOf(fold, options.budget), fold, presentFrom(fold)),
  }
}
