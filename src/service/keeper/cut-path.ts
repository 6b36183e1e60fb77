import { type Compaction, compactConversation } from '../../core/compaction/compact-conversation.js'
import type { ToolTable } from '../../core/work/tools.js'
import { holds, parse } from '../../formats/dialects/grammar.js'
import { GRAMMARS } from '../../formats/dialects/index.js'
import { settingsOf } from '../options.js'
import { type Cut, type Cuts, cutOf } from './cuts.js'
import { FULLEST_CUT, type Limits } from './policy.js'
import type { Trail } from './trails.js'

/** `thinking`: the provider refused reasoning from a cut that is not known. `controls`: the human changed the ledger. */
export type Reason = 'trigger' | 'overflow' | 'thinking' | 'controls'

export interface Cutting {
  trail: Trail
  /** The cut in use. */
  cut: Cut | undefined
  limits: Limits
  reason: Reason
  tools?: ToolTable
}

/** Estimated tokens of the messages that are sent under this cut. */
export const contextTokens = (trail: Trail, cut: Cut | undefined): number =>
  (cut?.tokens ?? 0) + trail.tokensFrom(cut?.length ?? 0)

/** Compacts from the originals. Undefined where there is nothing to work on. */
export async function cutPath(cuts: Cuts, cutting: Cutting): Promise<{ result: Compaction; cut?: Cut } | undefined> {
  const { trail, cut, limits, reason, tools } = cutting
  const { scale } = trail.gauge
  const length = trail.messages.length - (sparesNewest(cutting) ? 1 : 0)
  const spared = trail.tokensFrom(length)
  const before = contextTokens(trail, cut) - spared
  const fullest = Math.floor(Math.min(limits.trigger * FULLEST_CUT, limits.most - spared * scale))
  const budget = Math.floor(Math.min(limits.budget, fullest, reason === 'overflow' ? (before * scale) / 2 : fullest))
  if (length === 0 || budget < 1) return undefined
  const settings = {
    // The budget may grow to half of what `window` leaves beside the overhead.
    ...settingsOf({ budget, window: 2 * fullest + Math.ceil(trail.overhead * scale), scale, tools }),
    automatic: 'alone',
    contextTokens: before,
    isForced: reason === 'thinking' || reason === 'controls',
  } as const
  const result = await cuts.compact(trail, length, (conversation, stored) =>
    compactConversation({ ...conversation, overhead: trail.overhead }, { ...settings, ...stored }),
  )
  return result.status === 'compacted' ? { result, cut: cutOf(trail.format, length, result.messages) } : { result }
}

/**
 * The cut ends before the user's newest message where that would crowd the rules out of the budget, or will not be
 * sent again as it is, so that the cut would never match.
 */
function sparesNewest({ trail, cut, limits }: Cutting): boolean {
  const last = trail.messages.length - 1
  const newest = trail.messages[last]
  if (!newest || cut?.length === trail.messages.length) return false
  const grammar = GRAMMARS[trail.format]
  const { role, parts } = parse(grammar, newest)
  if (role !== 'user' || holds(parts, 'result')) return false
  // Such a provider takes no system message between the briefing and the user's.
  if (grammar.systemSlot && trail.messages.some((message) => grammar.role(message) === 'system')) return false
  return trail.rewritesNewest || trail.tokensFrom(last) * trail.gauge.scale > limits.budget / 2
}
