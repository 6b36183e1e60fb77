import type { Fold } from '../../core/ledger/fold.js'
import { groundPoint, type Point } from '../../observer/ground.js'
import type { ModelRequest, ObserverModel } from '../../observer/model.js'
import { readReply } from '../../observer/reply.js'
import type { Store } from '../../store/store.js'
import { usageOf } from './apply-reply.js'
import { complete, waitToRetry } from './complete.js'
import { failureOf, failureText, halved, retryDelay, roomFor } from './failure.js'
import type { Setup } from './options.js'
import { inputTokensOf } from './schedule.js'
import { charged, FIRST_STATE, type ObserverState, stateOf } from './state.js'

export interface Asked {
  points: Point[]
  /** How many more it made that do not rest on the log. */
  dropped: number
  /** Why it gave no answer. */
  failure?: string
}

/** Puts a question of the user's to a model, and meters it. `write` makes the request for a prompt of `room` tokens. */
export async function ask(
  { store, id, fold }: { store: Store; id: string; fold: Fold },
  model: ObserverModel,
  write: (room: number) => ModelRequest,
  setup: Setup,
): Promise<Asked> {
  let room = roomFor(await stateOf(store, id), model.name)
  for (let count = 1; ; count++) {
    const request = write(room)
    const answer = await complete(model, request, setup).catch(failureOf)
    setup.signal?.throwIfAborted()
    if ('text' in answer)
      await store.changeObserver<ObserverState>(id, (state = FIRST_STATE) => ({
        state: charged(state, { model: model.name, purpose: 'asked' }, usageOf(answer, inputTokensOf(request))),
      }))
    const read = 'text' in answer ? readReply(answer, 'points') : answer
    if ('proposals' in read) {
      const results = read.proposals.map((proposal) => groundPoint(proposal, fold, fold.lastRef))
      const points = results.filter((result) => typeof result !== 'string')
      return { points, dropped: results.length - points.length }
    }
    if (!(await waitToRetry(retryDelay(read, count), setup.signal)))
      return { points: [], dropped: 0, failure: failureText(model.name, read) }
    if (read.kind === 'overflow') room = halved(room)
  }
}
