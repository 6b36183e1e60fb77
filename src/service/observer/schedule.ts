import type { Fold } from '../../core/ledger/fold.js'
import { hasMovedOn } from '../../core/ledger/observations.js'
import { textTokens } from '../../core/tokens/text-tokens.js'
import type { Unread } from '../../observer/log-view.js'
import type { ModelRequest } from '../../observer/model.js'
import { checkerRequest, compressorRequest, monitorRequest, unreadBy } from '../../observer/prompts.js'
import { costOf, spentOn } from './cost.js'
import { roomFor, troubleOf } from './failure.js'
import { isSubstantive, type Situation } from './situation.js'
import type { Pending, Purpose } from './state.js'

export interface Cast {
  compressors: readonly string[]
  monitor?: string
  costCap: number
  /** The user asked: all that is unread is read, whatever it costs and however slight the conversation. */
  isByHand?: boolean
}

export type Job = Pick<Pending, 'role' | 'purpose' | 'model' | 'readTo' | 'inputTokens'> & { request: ModelRequest }
type Candidate = Omit<Job, 'purpose' | 'inputTokens'>

/** The tokens of new entries that are worth a request: after a turn, in the middle of one, and near a compaction. */
const WORTH = {
  compressor: { afterTurn: 1200, midTurn: 3000, close: 900 },
  monitor: { afterTurn: 300, midTurn: 1500, close: 1500 },
}
/** The shares of the cap that are spent in the ordinary way. The rest is kept for catching up before a compaction. */
const PACE = { compressor: 0.4, monitor: 0.2 }
const LEAST_NEWS = 100
const PASSES_PER_CHECK = 6
const USUAL_OUTPUT = 1000
/** With less than this of its limit affordable, a reply would only be cut off. */
const LEAST_OUTPUT_SHARE = 0.4

const isAfterTurn = ({ dialogue }: Fold) => dialogue.standing().reply !== undefined

function* candidates(situation: Situation, cast: Cast, now: number): Generator<Candidate> {
  const { state, live, isCloseToCompaction } = situation
  const { fold } = live
  const { passes, passesSinceCheck, readTo } = fold.observations
  const isReady = (model: string) => cast.isByHand || (troubleOf(state, model)?.retryAt ?? 0) <= now
  const moment = isCloseToCompaction ? 'close' : isAfterTurn(fold) ? 'afterTurn' : 'midTurn'
  const isWorth = ({ tokens, hasMore }: Unread, role: keyof typeof WORTH) =>
    hasMore || tokens >= (cast.isByHand ? 1 : WORTH[role][moment])
  const ready = cast.compressors.filter(isReady)
  // They take turns, so the one that checks is never the one that wrote last.
  const model = ready[passes % ready.length]
  if (model !== undefined) {
    const room = roomFor(state, model)
    const view = unreadBy(fold, 'compressor', room)
    // Notes that the work has overtaken are of no use to a briefing, which matters where one may soon be due.
    const maySoonCompact = isCloseToCompaction || (situation.isHeadingForCompaction && moment === 'afterTurn')
    const isOvertaken = maySoonCompact && passes > 0 && view.tokens >= LEAST_NEWS && hasMovedOn(fold, readTo.compressor)
    const isDue = isOvertaken || isWorth(view, 'compressor')
    const checks = passesSinceCheck >= (ready.length > 1 ? 1 : PASSES_PER_CHECK) && !(isDue && isCloseToCompaction)
    const check = checks ? checkerRequest(fold, room) : undefined
    if (check) yield { role: 'checker', model, readTo: readTo.compressor, request: check }
    else if (isDue)
      yield { role: 'compressor', model, readTo: view.readTo, request: compressorRequest(fold, view, room) }
  }
  if (cast.monitor !== undefined && isReady(cast.monitor)) {
    const room = roomFor(state, cast.monitor)
    const view = unreadBy(fold, 'monitor', room)
    if (isWorth(view, 'monitor'))
      yield { role: 'monitor', model: cast.monitor, readTo: view.readTo, request: monitorRequest(fold, view, room) }
  }
}

/** The request with a limit on its reply that keeps even the longest within the cap; undefined where it must wait. */
function afforded(job: Job, situation: Situation, { costCap }: Cast): Job | undefined {
  const { state, prices, mainCost, isCloseToCompaction } = situation
  if (job.purpose === 'asked') return job
  const price = prices.of(job.model)
  const [cap, input] = [costCap * mainCost, costOf({ input: 0, cacheWrite: job.inputTokens, output: 0 }, price)]
  const perOutputToken = costOf({ input: 0, output: 1 }, price)
  const pace = isCloseToCompaction && job.role === 'compressor' ? 1 : PACE[job.purpose]
  if (spentOn(state.spending, prices, job.purpose) + input + USUAL_OUTPUT * perOutputToken > pace * cap)
    return undefined
  const left = cap - spentOn(state.spending, prices, 'compressor', 'monitor') - input
  const maxOutputTokens = Math.min(job.request.maxOutputTokens, Math.floor(left / perOutputToken))
  return maxOutputTokens >= LEAST_OUTPUT_SHARE * job.request.maxOutputTokens
    ? { ...job, request: { ...job.request, maxOutputTokens } }
    : undefined
}

export const inputTokensOf = ({ system, prompt }: ModelRequest): number => textTokens(system) + textTokens(prompt)

/** What a model should be asked now, if anything. */
export function dueJob(situation: Situation, cast: Cast, now: number): Job | undefined {
  if (!cast.isByHand && !isSubstantive(situation)) return undefined
  for (const candidate of candidates(situation, cast, now)) {
    const purpose: Purpose = cast.isByHand ? 'asked' : candidate.role === 'monitor' ? 'monitor' : 'compressor'
    const job = afforded({ ...candidate, purpose, inputTokens: inputTokensOf(candidate.request) }, situation, cast)
    if (job) return job
  }
  return undefined
}
