import type { ObserverCost } from '../../core/ledger/observation.js'
import { currentNotes } from '../../core/ledger/observations.js'
import { type ProblemWeight, problemWeight } from '../../observer/weight.js'
import type { Store } from '../../store/store.js'
import { requireConversation } from '../stored.js'
import { failureText } from './failure.js'
import { type CallOptions, setupOf } from './options.js'
import { costSoFar, isSubstantive, situationOf } from './situation.js'
import type { ObserverState, Spending } from './state.js'

export interface ObserverStatus extends ProblemWeight, Pick<ObserverState, 'accepted' | 'dropped'> {
  /** `solo` is too slight to observe. `waiting` is not, but no model is chosen and no host has lent one. */
  mode: 'off' | 'solo' | 'waiting' | 'observing'
  /** Those that are chosen, and those that have been used. */
  models: string[]
  readTo: number
  lastRef: number
  notes: number
  /** What was asked for by hand is in the cost, though the cap does not bind it. */
  cost: ObserverCost & { cap: number; mainDollars?: number; spending: Spending[] }
  /** The models whose last reply failed. `retryAt` is an ISO time. */
  failures: { text: string; retryAt: string }[]
}

export async function observerStatus(store: Store, id: string, options: CallOptions = {}): Promise<ObserverStatus> {
  await requireConversation(store, id)
  const setup = setupOf(options)
  const chosen = [...setup.compressors, setup.monitor ?? []].flat().map(({ name }) => name)
  const situation = await situationOf(store, id, setup, chosen)
  const { live, state, prices, main, mainCost } = situation
  const { accepted, dropped, spending, troubles } = state
  const weight = problemWeight(live.fold)
  const models = [...new Set([...chosen, ...[...spending, ...troubles].map(({ model }) => model)])]
  const mainDollars = prices.isListed(main.model) ? Math.round(mainCost * 1e4) / 1e4 : undefined
  return {
    mode: !setup.isOn
      ? 'off'
      : !isSubstantive(situation, weight)
        ? 'solo'
        : models.length > 0
          ? 'observing'
          : 'waiting',
    ...weight,
    models,
    readTo: live.fold.observations.readTo.compressor,
    lastRef: live.fold.lastRef,
    notes: currentNotes(live.fold).length,
    accepted,
    dropped,
    cost: { ...costSoFar(situation, state), cap: setup.costCap, mainDollars, spending },
    failures: troubles.map((each) => ({
      text: failureText(each.model, each),
      retryAt: new Date(each.retryAt).toISOString(),
    })),
  }
}
