import type { Severity, TrustError } from './signal-types.js'

const WEIGHTS: Record<Severity, number> = { low: 0.1, medium: 0.2, high: 0.4 }
/** An error that was put right counts half after this many turns. */
const HALF_LIFE = 3

/** Trust_F. Each error takes its weight's share of the trust that is left. */
export function distrustOf(errors: readonly TrustError[], turnsSince: (ref: number) => number): number {
  let trust = 1
  for (const { severity, resolvedAt } of errors) {
    const decay = resolvedAt === undefined ? 1 : 0.5 ** ((1 + turnsSince(resolvedAt)) / HALF_LIFE)
    trust *= 1 - WEIGHTS[severity] * decay
  }
  return Math.round((1 - trust) * 100) / 100
}
