import type { Answer, ObserverRequest } from '../../../service/observer/index.js'
import { LENT_TIMEOUT_MS, lendModel } from '../../hook/lend-model.js'
import type { Engine } from './engine.js'
import { act, sessionOf, stateOf } from './session.js'
import { worker } from './worker.js'

/** Lends the observer the session's own model and login. */
export async function observe($: Engine): Promise<void> {
  const [session, model, state] = await Promise.all([sessionOf($), $.session.model(), stateOf($)])
  act($, { notices: await lendModel(worker($), session, model, (request) => complete($, request), state) })
}

async function complete($: Engine, { model, system, prompt, maxOutputTokens }: ObserverRequest): Promise<Answer> {
  // A headless session would hold its turns until a `$.model.complete` was over. It does not wait for a stream.
  const stream = $.model.stream({
    model,
    system: [{ text: system, cache: true }],
    prompt,
    maxTokens: maxOutputTokens,
    timeoutMs: LENT_TIMEOUT_MS,
  })
  for await (const _piece of stream);
  const reply = await stream.result
  if (!reply.isAnswered) {
    if (reply.reason === 'empty-reply') return { text: '' }
    if (reply.reason === 'aborted') return { error: 'timeout', status: 408 }
    return { error: reply.error ?? reply.reason, status: reply.status ?? undefined }
  }
  const { input_tokens, output_tokens, cache_read_input_tokens, cache_creation_input_tokens } = reply.usage
  return {
    text: reply.text,
    isCutOff: output_tokens >= maxOutputTokens,
    usage: {
      input: input_tokens,
      output: output_tokens,
      cacheRead: cache_read_input_tokens,
      cacheWrite: cache_creation_input_tokens,
    },
  }
}
