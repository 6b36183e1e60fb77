import { randomUUID } from 'node:crypto'
import { OWN_PROVIDER } from '../../formats/transcripts/opencode-marks.js'
import { reasonOf } from '../../service/host/notices.js'
import type { ModelRef } from './opencode-api.js'

export const OWN_MODEL: ModelRef = { providerID: OWN_PROVIDER, modelID: 'briefing' }
export const NOT_FOR_CHAT = "Threadkeep's model only compacts. Choose another."

export interface Asked {
  system: string
  prompt: string
  signal?: AbortSignal
}

/** Where `tokens` is given, OpenCode shows it as the size of the context. */
type Answerer = (asked: Asked) => Promise<{ text: string; tokens?: number }>

const TICKET = 'x-threadkeep-ticket'

/**
 * A model that is answered in this process, with no request. OpenCode lets a plugin choose the model that writes a
 * summary, but not hand over the summary itself.
 */
export class OwnModel {
  readonly #answerers = new Map<string, Answerer>()

  /** As an entry under `provider` in OpenCode's settings. */
  readonly provider = {
    name: 'Threadkeep',
    npm: '@ai-sdk/openai-compatible',
    models: { [OWN_MODEL.modelID]: { name: 'Compaction only', tool_call: false } },
    options: {
      baseURL: 'http://threadkeep.invalid',
      // The answer may have to wait for a real model's whole summary.
      headerTimeout: false,
      fetch: (_: unknown, request: RequestInit) => this.#answer(request),
    },
  }

  /** The headers by which the request that is about to be made will find its answer. */
  expect(answerer: Answerer): Record<string, string> {
    const ticket = randomUUID()
    this.#answerers.set(ticket, answerer)
    return { [TICKET]: ticket }
  }

  async #answer({ headers, body, signal }: RequestInit): Promise<Response> {
    const ticket = new Headers(headers).get(TICKET) ?? ''
    const answerer = this.#answerers.get(ticket)
    this.#answerers.delete(ticket)
    try {
      if (!answerer) throw new Error(NOT_FOR_CHAT)
      const { messages } = JSON.parse(String(body)) as { messages: { role: string; content: string }[] }
      const textBy = (role: string) => messages.flatMap((each) => (each.role === role ? each.content : [])).join('\n')
      const { text, tokens = 0 } = await answerer({
        system: textBy('system'),
        prompt: textBy('user'),
        signal: signal ?? undefined,
      })
      const choices = [{ index: 0, delta: { role: 'assistant', content: text }, finish_reason: 'stop' }]
      const chunk = { choices, usage: { prompt_tokens: 0, completion_tokens: tokens } }
      const stream = `data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`
      return new Response(stream, { headers: { 'content-type': 'text/event-stream' } })
    } catch (error) {
      // A status that OpenCode does not retry.
      return Response.json({ error: { message: reasonOf(error) } }, { status: 400 })
    }
  }
}
