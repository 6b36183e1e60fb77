import type { ObserverModel } from '../../observer/model.js'
import type { Store } from '../../store/store.js'
import { LiveFold } from '../ingest/live-fold.js'
import { type Answer, applyReply } from './apply-reply.js'
import { complete, waitToRetry } from './complete.js'
import { takeRequest } from './next-request.js'
import { type CallOptions, noModel, setupOf } from './options.js'
import type { Cast } from './schedule.js'
import { abandoned, type ObserverState } from './state.js'

export interface ObserveOptions extends CallOptions {
  /** Reads all that is unread now, whatever the switch, the problem weight and the cap say. */
  isByHand?: boolean
  /** After each reply that was applied. */
  onPass?(pass: { readTo: number; lastRef: number }): void | Promise<void>
}

export interface Observing {
  /** How many replies were applied. */
  passes: number
  /** For the user. */
  notices: string[]
}

/** A conversation that changes under every request is left for a later call. */
const MOST_STALE = 3

/** Has the observer read what is new in a stored conversation, as far as that is due. A model's failure never throws. */
export async function observe(store: Store, id: string, options: ObserveOptions = {}): Promise<Observing> {
  const { isByHand, onPass, signal, live = new LiveFold(store, id) } = options
  const setup = setupOf({ ...options, live })
  const done: Observing = { passes: 0, notices: [] }
  let { compressors, monitor } = setup
  if (isByHand && compressors.length === 0) throw noModel()
  for (
    let stale = 0;
    (setup.isOn || isByHand) && (compressors.length > 0 || monitor) && stale < MOST_STALE && !signal?.aborted;
  ) {
    const cast: Cast = {
      compressors: compressors.map(({ name }) => name),
      monitor: monitor?.name,
      costCap: setup.costCap,
      isByHand,
    }
    const request = await takeRequest(store, id, setup, cast)
    if (!request) break
    const model = (
      request.role === 'monitor' ? monitor : compressors.find(({ name }) => name === request.model)
    ) as ObserverModel
    const answer: Answer = await complete(model, request, setup).catch((error: unknown) => ({ error }))
    if (signal?.aborted && 'error' in answer) {
      await store.changeObserver<ObserverState>(id, (state) =>
        state?.pending?.ticket === request.ticket ? { state: abandoned(state) } : undefined,
      )
      break
    }
    const { status, notice, reason, retryInMs } = await applyReply(store, id, request.ticket, answer, { live })
    if (status === 'stale') stale++
    else if (status === 'applied') {
      done.passes++
      await live.catchUp()
      await onPass?.({ readTo: live.fold.observations.readTo.compressor, lastRef: live.fold.lastRef })
    } else if (!(await waitToRetry(retryInMs, signal))) {
      const told = isByHand ? reason : notice
      if (told) done.notices.push(told)
      compressors = compressors.filter((each) => each !== model)
      if (monitor === model) monitor = undefined
    }
  }
  return done
}
