import { randomUUID } from 'node:crypto'
import type { ModelRequest } from '../../observer/model.js'
import type { Store } from '../../store/store.js'
import { type CallOptions, type Setup, setupOf } from './options.js'
import { type Cast, dueJob } from './schedule.js'
import { situationOf } from './situation.js'
import { abandoned, FIRST_STATE, type ObserverState, type Pending, stateOf } from './state.js'

export interface ObserverRequest extends ModelRequest {
  /** Goes back with the reply. */
  ticket: string
  role: Pending['role']
  model: string
}

/** Beyond the timeout, for a reply to reach the store. */
const GRACE_SECONDS = 30

const isOut = (pending: Pending | undefined) => pending !== undefined && pending.until > Date.now()

export const leaseOf = (seconds: number) => ({
  ticket: randomUUID(),
  until: Date.now() + (seconds + GRACE_SECONDS) * 1000,
})

/** Writes the request that is due, and records that it is out. One by hand takes over from any other. */
export async function takeRequest(
  store: Store,
  id: string,
  setup: Setup,
  cast: Cast,
): Promise<ObserverRequest | undefined> {
  const isFree = ({ pending }: ObserverState) => cast.isByHand || !isOut(pending)
  if (!(await store.find(id)) || !isFree(await stateOf(store, id))) return undefined
  const situation = await situationOf(store, id, setup, [...cast.compressors, cast.monitor ?? []].flat())
  const due = dueJob(situation, cast, Date.now())
  if (!due) return undefined
  const { request, ...job } = due
  const { fold, length, revision } = situation.live
  const pending = { ...job, ...leaseOf(setup.timeout), log: { lastRef: fold.lastRef, length, revision } }
  const isTaken = await store.changeObserver<ObserverState>(id, (state = FIRST_STATE, current) =>
    isFree(state) && current === revision
      ? { state: { ...abandoned(state), main: situation.main, pending } }
      : undefined,
  )
  return isTaken ? { ...request, ticket: pending.ticket, role: job.role, model: job.model } : undefined
}

/**
 * For a host that lends the model named `model`: what to ask it now, if anything. Give the answer to `applyReply`.
 * A user who has chosen a model of their own lends none.
 */
export async function nextRequest(
  store: Store,
  id: string,
  { model, ...options }: Omit<CallOptions, 'model' | 'monitor'> & { model: string },
): Promise<ObserverRequest | undefined> {
  const setup = setupOf(options)
  if (!setup.isOn || setup.compressors.length > 0) return undefined
  return takeRequest(store, id, setup, { compressors: [model], costCap: setup.costCap })
}
