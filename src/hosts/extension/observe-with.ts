import type { Usage } from '../../service/host/requests.js'
import type { SessionRef } from '../../service/host/session-ref.js'
import type { Answer, ObserverRequest } from '../../service/observer/index.js'
import { LENT_TIMEOUT_MS, lendModel } from '../hook/lend-model.js'
import type { Ask } from '../hook/worker-link.js'

export interface LentModel {
  name: string
  complete(request: ObserverRequest, signal: AbortSignal): Promise<Answer>
}

/** Lends a model to the observer until nothing is due, or `closing` fires. Returns what there is to tell. */
export function observeWith(model: LentModel, ask: Ask, ref: SessionRef, usage: Usage, closing: AbortSignal) {
  // The session's end is no failure of the model's, and so is not reported as one.
  const askWhileOpen: Ask = (method, ...args) =>
    closing.aborted ? Promise.reject(closing.reason) : ask(method, ...args)

  async function complete(request: ObserverRequest): Promise<Answer> {
    closing.throwIfAborted()
    const timeout = AbortSignal.timeout(LENT_TIMEOUT_MS)
    try {
      return await model.complete(request, AbortSignal.any([closing, timeout]))
    } catch (error) {
      if (timeout.aborted) return { error: 'timeout', status: 408 }
      throw error
    }
  }
  return lendModel(askWhileOpen, ref, model.name, complete, usage)
}
