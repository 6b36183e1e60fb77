import type { Observation } from '../../core/ledger/observation.js'
import type { Drop } from '../../observer/evidence.js'
import type { FailureKind, Usage } from '../../observer/model.js'
import type { Store } from '../../store/store.js'

/** What the user `asked` for by hand is metered, but not capped. */
export type Purpose = 'compressor' | 'monitor' | 'asked'

export interface Spending extends Required<Usage> {
  model: string
  purpose: Purpose
  calls: number
}

/** The request that is out. There is one at a time, whichever process asks. */
export interface Pending {
  ticket: string
  role: Observation['role']
  purpose: Purpose
  model: string
  readTo: number
  /** The log as it was when the request was written. */
  log: { lastRef: number; length: number; revision: number }
  inputTokens: number
  /** In milliseconds since 1970. After this its sender is taken to be gone. */
  until: number
}

export interface Trouble {
  model: string
  kind: FailureKind
  /** Failures since the model last gave a usable reply. */
  count: number
  retryAt: number
  reported: FailureKind[]
}

/** The observer's bookkeeping for one conversation. */
export interface ObserverState {
  spending: Spending[]
  accepted: number
  dropped: Partial<Record<Drop, number>>
  troubles: Trouble[]
  /** The tokens of a prompt, for the models whose window was found to be small. */
  rooms: { model: string; room: number }[]
  /** As the last request knew them. */
  main?: { model?: string; window: number; overhead?: number }
  pending?: Pending
}

export const FIRST_STATE: ObserverState = { spending: [], accepted: 0, dropped: {}, troubles: [], rooms: [] }

export const stateOf = async (store: Store, id: string): Promise<ObserverState> =>
  (await store.observerState<ObserverState>(id)) ?? FIRST_STATE

export function charged(
  state: ObserverState,
  { model, purpose }: Pick<Spending, 'model' | 'purpose'>,
  usage: Usage,
): ObserverState {
  const before = state.spending.find((each) => each.model === model && each.purpose === purpose)
  // A host's figures arrive unchecked.
  const sum = (name: keyof Usage) =>
    (before?.[name] ?? 0) + (Number.isFinite(usage[name]) ? Math.max(0, usage[name] ?? 0) : 0)
  const after: Spending = {
    model,
    purpose,
    calls: (before?.calls ?? 0) + 1,
    input: sum('input'),
    output: sum('output'),
    cacheRead: sum('cacheRead'),
    cacheWrite: sum('cacheWrite'),
  }
  return { ...state, spending: [...state.spending.filter((each) => each !== before), after] }
}

/** Without the request that is out. Its reply will never be seen, though the provider has billed it. */
export function abandoned({ pending, ...state }: ObserverState): ObserverState {
  return pending ? charged(state, pending, { input: pending.inputTokens, output: 0 }) : state
}

export function counted(state: ObserverState, accepted: number, drops: readonly Drop[]): ObserverState {
  const dropped = { ...state.dropped }
  for (const drop of drops) dropped[drop] = (dropped[drop] ?? 0) + 1
  return { ...state, accepted: state.accepted + accepted, dropped }
}
