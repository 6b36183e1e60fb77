import type { IncomingMessage, ServerResponse } from 'node:http'
import { pipeline } from 'node:stream/promises'
import { admit, type Door } from './admission.js'
import { endToEnd } from './headers.js'
import { modelRouteOf } from './model-route.js'
import { Refusal, refuse } from './refusal.js'
import { type Keeping, sendKept } from './send-kept.js'
import type { Reply } from './upstream-client.js'
import { routeTo, type Upstream } from './upstreams.js'

export interface Forwarding extends Keeping, Door {
  upstreams: readonly Upstream[]
}

/** Answers one request from its upstream. It never rejects. */
export async function forward(context: Forwarding, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const clientLeft = new AbortController()
  response.on('close', () => response.writableFinished || clientLeft.abort())
  try {
    await exchange(context, request, response, clientLeft.signal)
  } catch (error) {
    if (!response.headersSent && clientLeft.signal.aborted) return
    const refusal = error instanceof Refusal ? error : new Refusal(500, 'api_error', 'The proxy failed. See its log.')
    if (refusal.status >= 500) context.journal.failed(error)
    if (!response.headersSent) refuse(response, refusal)
  }
  // A client may read no answer until it has sent all of its request.
  request.unpipe().resume()
}

async function exchange(context: Forwarding, request: IncomingMessage, response: ServerResponse, signal: AbortSignal) {
  const { method = 'GET', url: target = '', headers } = request
  if (!target.startsWith('/'))
    throw new Refusal(400, 'invalid_request_error', "Use this address as the client's base URL, not as its HTTP proxy.")
  const url = new URL(`http://proxy${target}`)
  const { path, scope } = await admit(context, headers, url)
  const route = routeTo(context.upstreams, path)
  if (!route) {
    const mounts = context.upstreams.map(({ mount }) => mount).join(' or ')
    throw new Refusal(404, 'not_found_error', `No upstream has this path. Start it with ${mounts}.`)
  }
  // Its messages could not be compacted. This status makes a client that can use HTTP do so at once.
  if (headers.upgrade?.toLowerCase() === 'websocket')
    throw new Refusal(426, 'invalid_request_error', 'The proxy does not carry WebSockets. Use HTTP.')

  const outgoing = { origin: route.upstream.origin, path: route.path + url.search, method, headers, signal }
  const modelRoute = modelRouteOf(method, route.path)
  if (!modelRoute) {
    const hasBody = 'transfer-encoding' in headers || Number(headers['content-length']) > 0
    const reply = await context.client.send(outgoing, hasBody ? request : undefined)
    return relay(response, reply, reply.body)
  }
  const sent = await sendKept(context, request, { ...modelRoute, scope }, outgoing)
  await relay(response, sent.reply, sent.body, sent.headers)
  await sent.finish?.(sent.reader.usage)
}

/** If either side breaks off, so does the other: a reply that was cut short must not look whole. */
async function relay(response: ServerResponse, reply: Reply, body: AsyncIterable<Buffer>, added = {}): Promise<void> {
  response.writeHead(reply.statusCode, { ...endToEnd(reply.headers), ...added })
  // This sends the headers at once. `flushHeaders` would too, but it garbles any that are not ASCII.
  response.write(Buffer.alloc(0))
  await pipeline(body, response).catch(() => reply.body.destroy())
}
