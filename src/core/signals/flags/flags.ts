import type { Fold } from '../../ledger/fold.js'
import { figure } from '../../text/clip.js'
import { observedFlags } from '../observed.js'
import type { Flag, SignalOptions, TrustError } from '../signal-types.js'
import { drift } from './drift.js'
import { hygieneGaps } from './hygiene.js'

/** A flag is about the present: this turn and the two before it. */
const RECENT_TURNS = 3
/** Claude Code compacts from about 77% on. */
const FULL = { medium: 0.75, high: 0.9 }
const RANK = { high: 0, medium: 1, low: 2 }

/** The entry at which the present starts. */
export const presentFrom = ({ dialogue }: Fold): number =>
  dialogue.moments.filter(({ kind }) => kind === 'statement').at(-RECENT_TURNS)?.ref ?? 0

/** What the human should look at now, most severe first. */
export function flagsOf(fold: Fold, errors: readonly TrustError[], options: SignalOptions): Flag[] {
  const since = presentFrom(fold)
  return [
    ...errors
      .filter(({ status, refs }) => status === 'open' && (refs.at(-1) ?? 0) >= since)
      .map(({ severity, text, refs }): Flag => ({ kind: 'trust error', severity, text, refs })),
    ...hygieneGaps(fold, options.requiredChecks ?? [], since),
    ...drift(fold),
    ...observedFlags(fold, since),
    ...compressionRisk(fold, options),
  ].sort((a, b) => RANK[a.severity] - RANK[b.severity])
}

function compressionRisk({ lastRef }: Fold, { contextTokens = 0, window = 0 }: SignalOptions): Flag[] {
  const share = window > 0 ? contextTokens / window : 0
  if (share < FULL.medium) return []
  return [
    {
      kind: 'compression risk',
      severity: share >= FULL.high ? 'high' : 'medium',
      text: `The window is ${Math.round(share * 100)}% full: ${figure(contextTokens)} of ${figure(window)} tokens.`,
      refs: [lastRef],
    },
  ]
}
