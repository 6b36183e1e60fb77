import type { Usage } from '../../service/host/requests.js'
import type { SessionRef } from '../../service/host/session-ref.js'
import type { Answer, ObserverRequest } from '../../service/observer/index.js'
import type { Ask } from './worker-link.js'

/** How long a lent model has for one reply. After it, answer `{ error: 'timeout', status: 408 }`. */
export const LENT_TIMEOUT_MS = 180_000

/**
 * Puts the observer's requests to the host's own model for as long as any is due, and returns what there is to tell.
 * Call it after a turn, and now and then during one. Calls may overlap, since only one request is ever out.
 */
export async function lendModel(
  ask: Ask,
  ref: SessionRef,
  model: string,
  complete: (request: ObserverRequest) => Promise<Answer>,
  usage: Usage = {},
): Promise<string[]> {
  const notices: string[] = []
  for (;;) {
    const request = await ask('observerRequest', ref, model, usage)
    if (!request) return notices
    // An error would not survive JSON.
    const answer = await complete(request).catch((error) => ({
      error: String(error?.message ?? error),
      status: error?.status,
    }))
    notices.push(...(await ask('observerReply', ref, request.ticket, answer)).notices)
  }
}
