import type { ObserverCost } from '../../core/ledger/observation.js'
import { type ProblemWeight, problemWeight, SOLO_UP_TO } from '../../observer/weight.js'
import type { Store } from '../../store/store.js'
import { parseCursor } from '../ingest/cursor.js'
import { LiveFold } from '../ingest/live-fold.js'
import { modelWindow } from '../model-window.js'
import { costOf, type PriceList, priceList, spentOn } from './cost.js'
import type { CallOptions } from './options.js'
import { type ObserverState, stateOf } from './state.js'

const USUAL_WINDOW = 128_000
/** A context this large is heading for compaction. Hosts compact long before a window of a million is full. */
const HEADING = { share: 0.4, tokens: 80_000 }
const MOST_OVERHEAD = 40_000
const CLOSE = { share: 0.65, tokens: 300_000 }

/** All that the observer's decisions rest on. */
export interface Situation {
  live: LiveFold
  state: ObserverState
  main: NonNullable<ObserverState['main']>
  prices: PriceList
  /** What the conversation itself has cost. */
  mainCost: number
  isHeadingForCompaction: boolean
  isCloseToCompaction: boolean
}

export async function situationOf(
  store: Store,
  id: string,
  options: Omit<CallOptions, 'model' | 'monitor'>,
  models: readonly string[],
): Promise<Situation> {
  const [state, cursor] = [await stateOf(store, id), parseCursor(await store.cursor(id))]
  const model = options.mainModel ?? cursor.model ?? state.main?.model
  const window =
    options.window ?? cursor.window ?? state.main?.window ?? ((model && (await modelWindow(model))) || USUAL_WINDOW)
  const prices = await priceList([model, ...models, ...state.spending.map((each) => each.model)])
  const compactions = (await store.compactions(id)).flatMap(({ state, lastRef, receipt: { tokensAfter } }) =>
    state === 'undone' || state === 'off-path' ? [] : { lastRef, tokensAfter },
  )
  const live = options.live ?? new LiveFold(store, id)
  await live.catchUp()
  const traffic = live.traffic.total(compactions, window)
  const context = options.contextTokens ?? cursor.contextTokens ?? traffic.contextTokens
  // Every request also holds a system prompt and tools that the log lacks: the least by which a host's count exceeded ours.
  const overhead = Math.max(0, Math.min(context - traffic.contextTokens, state.main?.overhead ?? MOST_OVERHEAD))
  const usage = { ...traffic.usage, cacheRead: traffic.usage.cacheRead + overhead * traffic.requests }
  const passes = ({ share, tokens }: typeof HEADING) => context >= Math.min(share * window, tokens)
  return {
    live,
    state,
    main: { model, window, overhead },
    prices,
    mainCost: costOf(usage, prices.of(model)),
    isHeadingForCompaction: traffic.wasCompacted || passes(HEADING),
    isCloseToCompaction: passes(CLOSE),
  }
}

/** Once it has started, the observer goes on. */
export function isSubstantive({ live: { fold }, isHeadingForCompaction }: Situation, known?: ProblemWeight): boolean {
  return fold.observations.passes > 0 || isHeadingForCompaction || (known ?? problemWeight(fold)).weight > SOLO_UP_TO
}

export function costSoFar({ prices, mainCost }: Situation, { spending }: ObserverState): ObserverCost {
  const spent = spentOn(spending, prices, 'compressor', 'monitor', 'asked')
  const isListed = spending.every(({ model }) => prices.isListed(model))
  const rounded = (value: number) => Math.round(value * 1e4) / 1e4
  return { share: rounded(mainCost > 0 ? spent / mainCost : 0), ...(isListed && { dollars: rounded(spent) }) }
}
