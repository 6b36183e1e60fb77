import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import { type Json, object } from '../strict-provider/wire.js'
import { anthropic } from './anthropic.js'
import { textsOf, textTokens } from './context.js'
import { Model } from './model.js'
import { openAiChat } from './openai-chat.js'
import { failingEvents, openAiResponses } from './openai-responses.js'
import { sendEvents, sendJson } from './send.js'
import type { Api, Exchange, ProviderOptions, ProviderRequest, Reply, Script, Usage, Wire } from './types.js'

export type { Api, Call, Exchange, ProviderOptions, ProviderRequest, Reply, Script, Usage } from './types.js'

const ROUTES: [ending: string, api: Api, wire: Wire][] = [
  ['/messages', 'anthropic', anthropic],
  ['/chat/completions', 'openai-chat', openAiChat],
  ['/responses', 'openai-responses', openAiResponses],
]

/** Multiples of the ordinary input price. Every prefix is cached, as if the client always asked for that. */
const PRICES = { write: 1.25, read: 0.1, output: 5 }

const costOf = ({ input, cached, output }: Usage) =>
  (input - cached) * PRICES.write + cached * PRICES.read + output * PRICES.output

export interface Provider {
  /** Such as `http://127.0.0.1:4000`. OpenAI's clients want `/v1` after it. */
  url: string
  port: number
  /** Read afresh for each request, so a test may change the script or the window as it goes. */
  options: ProviderOptions
  requests: ProviderRequest[]
  /** Requests to any other route, `count_tokens` among them. */
  others: Exchange[]
  /** Every fault of every request, and any error of the script's. Empty when all is well. */
  faults: string[]
  /** What has been spent, in ordinary input tokens. */
  bill: number
  /** Replies to give, in order, before the script is asked again. */
  enqueue(...replies: (Reply | string | Script)[]): void
  close(): Promise<void>
}

/** A loopback provider of Anthropic Messages, OpenAI Chat and OpenAI Responses. It shares no code with the product. */
export async function startProvider(options: ProviderOptions = {}): Promise<Provider> {
  const model = new Model()
  const queue: (Reply | string | Script)[] = []

  async function scripted(request: ProviderRequest): Promise<Reply> {
    const next = queue.shift() ?? options.script ?? 'OK.'
    const reply = typeof next === 'function' ? await next(request) : next
    return typeof reply === 'string' ? { text: reply } : reply
  }

  async function complete(api: Api, wire: Wire, exchange: Exchange, body: Json, response: ServerResponse) {
    const { request, answer } = model.read(api, exchange, body)
    const { faults, tokens } = request
    const { window = Number.POSITIVE_INFINITY, strict = true, record = true } = options
    let refusal: Reply | undefined
    if (strict && faults.length > 0) refusal = { error: { status: 400, message: faults.join('; ') } }
    if (tokens > window) {
      faults.push(`window: ${tokens} tokens > ${window}`)
      refusal ??= { overflow: true }
    }
    if (record) provider.requests.push(request)
    provider.faults.push(...faults.map((fault) => `request ${request.index}: ${fault}`))

    const reply = refusal ?? (await scripted(request))
    const failure = reply.overflow ? wire.overflow(tokens, Math.min(window, tokens - 1)) : reply.error
    request.status = failure?.status ?? 200
    if (failure) {
      const isEvent = reply.overflow && request.stream && options.streamOverflow === 'event' && wire === openAiResponses
      if (isEvent) return sendEvents(response, failingEvents(failure, request), reply)
      return sendJson(response, failure.status, wire.error(failure), reply)
    }
    const made = answer(reply)
    request.usage = made.usage
    provider.bill += costOf(made.usage)
    if (request.stream) return sendEvents(response, wire.events(made, request), reply)
    return sendJson(response, 200, wire.body(made, request), reply)
  }

  async function handle(incoming: IncomingMessage, response: ServerResponse) {
    const { method = '', url: path = '', headers } = incoming
    const aborted = new Promise<boolean>((resolve) => response.on('close', () => resolve(!response.writableEnded)))
    const raw = await buffer(incoming).catch(() => undefined)
    if (!raw) return
    const exchange = { method, path, headers, raw, aborted }
    const isPostTo = (ending: string) => method === 'POST' && path.split('?')[0]?.endsWith(ending)
    const [, api, wire] = ROUTES.find(([ending]) => isPostTo(ending)) ?? []
    const body = parse(raw)
    if (api && wire && body) return complete(api, wire, exchange, body, response)
    provider.others.push(exchange)
    if (wire) return sendJson(response, 400, wire.error({ status: 400, message: 'The body is not valid JSON.' }))
    const routed = options.route?.(exchange)
    if (routed) return sendJson(response, routed.status ?? 200, routed.body ?? {}, routed)
    if (isPostTo('/count_tokens'))
      return sendJson(response, 200, { input_tokens: textTokens(textsOf(body).join('\n')) })
    // A 426 makes a client that tries a websocket first use HTTP at once.
    const status = headers.upgrade ? 426 : 404
    return sendJson(response, status, anthropic.error({ status, message: `No route for ${method} ${path}` }))
  }

  const server = createServer({ keepAliveTimeout: 0 }, (incoming, response) =>
    handle(incoming, response).catch((error) => {
      provider.faults.push(`script: ${error}`)
      response.destroy()
    }),
  )
  await once(server.listen(options.port ?? 0, '127.0.0.1'), 'listening')
  const { port } = server.address() as AddressInfo
  const provider: Provider = {
    url: `http://127.0.0.1:${port}`,
    port,
    options,
    requests: [],
    others: [],
    faults: [],
    bill: 0,
    enqueue: (...replies) => void queue.push(...replies),
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  }
  return provider
}

function parse(raw: Buffer): Json | undefined {
  try {
    return object(JSON.parse(new TextDecoder().decode(raw)))
  } catch {
    return undefined
  }
}
