import type { Fold } from '../ledger/fold.js'
import type { SignalOptions, Signals } from './signal-types.js'

/** What the human should know about a conversation. Changes nothing in the fold. */
export function signalsOf(_fold: Fold, _options: SignalOptions): Signals {
  return { trustErrors: [], distrust: 0, flags: [], confidence: { score: 1, refs: [] } }
}
