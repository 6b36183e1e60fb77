import { setTimeout as sleep } from 'node:timers/promises'
import { ModelFailure, type ModelReply, type ModelRequest, type ObserverModel } from '../../observer/model.js'
import type { Setup } from './options.js'

/** A longer wait is left to a later call. */
const LONGEST_WAIT_MS = 30_000

/** One call of a model. It ends on time, and when it is aborted, even where the model ignores its signal. */
export async function complete(
  model: ObserverModel,
  { system, prompt, maxOutputTokens }: ModelRequest,
  { timeout, signal }: Pick<Setup, 'timeout' | 'signal'>,
): Promise<ModelReply> {
  signal?.throwIfAborted()
  const call = new AbortController()
  const stopped = new Promise<never>((_, reject) =>
    call.signal.addEventListener('abort', () => reject(call.signal.reason)),
  )
  const stop = () => call.abort(signal?.reason)
  const timer = setTimeout(() => call.abort(new ModelFailure('timeout')), timeout * 1000)
  signal?.addEventListener('abort', stop)
  try {
    const reply = await Promise.race([stopped, model.complete({ system, prompt, maxOutputTokens }, call.signal)])
    return typeof reply === 'string'
      ? { text: reply }
      : { ...reply, text: typeof reply?.text === 'string' ? reply.text : '' }
  } finally {
    clearTimeout(timer)
    signal?.removeEventListener('abort', stop)
  }
}

/** Returns whether it is now time to try again. */
export async function waitToRetry(delayMs: number | undefined, signal?: AbortSignal): Promise<boolean> {
  if (delayMs === undefined || delayMs > LONGEST_WAIT_MS) return false
  // A timer may fire a millisecond before the clock says so.
  return sleep(delayMs + 2, true, { signal }).catch(() => false)
}
