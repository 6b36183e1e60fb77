import { once } from 'node:events'
import { createServer, type RequestListener, request } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { startProvider } from '../../../test/support/provider-server/index.js'
import { APIS, bodyOf, open, PATHS, proxied, TENANT_KEY, turns } from '../../../test/support/proxied.js'

const never = new Promise(() => {})

describe.each(APIS)('%s', (api) => {
  test.each([true, false])('below the threshold, the same bytes pass both ways (streaming: %s)', async (stream) => {
    const { provider, send } = await proxied()
    const twin = await startProvider()
    onTestFinished(twin.close)
    const body = `${JSON.stringify(bodyOf(api, turns(1), { stream }), null, '\t').replace('small', 'sm\\u0061ll')}\r\n`

    const reply = await send(PATHS[api], { body })
    expect(provider.requests[0]?.raw.toString()).toBe(body)
    expect(reply).toMatchObject({ did: 'unchanged', text: await text(await open(twin.url, PATHS[api], { body })) })
  })

  test('a stream arrives as it is made, and ends upstream when the client leaves', async () => {
    const { provider, proxy, logged } = await proxied()
    provider.enqueue({ text: 'word '.repeat(50_000), delayMs: 20 })
    const body = JSON.stringify(bodyOf(api, [], { stream: true }))
    const response = await open(proxy.url, PATHS[api], { body })
    await once(response, 'data')
    response.destroy()
    expect(await provider.requests[0]?.aborted).toBe(true)
    await proxy.close()
    expect(logged).toEqual([])
  })

  test.each([true, false])('a reply that breaks off does not look whole (streaming: %s)', async (stream) => {
    const { provider, ask } = await proxied()
    provider.enqueue({ text: 'word '.repeat(200), cutOff: true })
    await expect(ask(api, [], { stream })).rejects.toThrow(/aborted|hang up/)
    expect((await ask(api, [])).status).toBe(200)
  })
})

test('a client that leaves before the reply begins ends the request upstream', async () => {
  const { provider, proxy } = await proxied({}, { script: () => ({ hold: never }) })
  const outgoing = request(proxy.url + PATHS.anthropic, { method: 'POST' }).on('error', () => {})
  outgoing.end(JSON.stringify(bodyOf('anthropic', [])))
  await vi.waitUntil(() => provider.requests[0], 30_000)
  outgoing.destroy()
  expect(await provider.requests[0]?.aborted).toBe(true)
})

test("passes on headers and the query, but not one connection's headers or its own", async () => {
  const { provider, send } = await proxied()
  provider.enqueue({ text: 'Hi.', headers: { 'request-id': 'req_1' } })
  const passed = { 'x-api-key': 'secret', 'anthropic-beta': 'one,two', cookie: 'a=b' }
  const dropped = {
    connection: 'x-hop',
    'x-hop': '1',
    upgrade: 'h2c',
    'x-threadkeep-conversation': 'c',
    te: 'trailers',
  }
  const body = JSON.stringify(bodyOf('anthropic', []))

  const reply = await send('/v1/messages?beta=true&x=%2F', { headers: { ...passed, ...dropped }, body })
  expect(provider.requests[0]?.path).toBe('/v1/messages?beta=true&x=%2F')
  expect(provider.requests[0]?.headers).toEqual({
    ...passed,
    host: `127.0.0.1:${provider.port}`,
    connection: 'keep-alive',
    'accept-encoding': 'identity',
    'content-length': String(body.length),
  })
  expect(reply.headers['request-id']).toBe('req_1')
})

test.each([400, 401, 429, 500, 529])('passes on a %i as it came, with no second try', async (status) => {
  const { provider, ask } = await proxied()
  provider.enqueue({ error: { status, type: 'odd', message: 'Too many tokens.' }, headers: { 'retry-after': '7' } })
  expect(await ask('anthropic', turns(3))).toMatchObject({
    status,
    headers: { 'retry-after': '7' },
    text: '{"type":"error","error":{"type":"odd","message":"Too many tokens."}}',
  })
  expect(provider.requests).toHaveLength(1)
})

test('passes on any other route, with any method and body', async () => {
  const route = () => ({ status: 307, headers: { location: '/moved' }, body: { ok: true } })
  const { provider, send } = await proxied({}, { route })
  const bytes = Buffer.from(Array.from({ length: 300_000 }, (_, at) => at % 256))

  expect(await send('/v1/models?limit=1', { method: 'GET' })).toMatchObject({ status: 307, text: '{"ok":true}' })
  await send('/v1/files', { body: bytes, headers: { expect: '100-continue' } })
  await send('/api/blobs/1', { method: 'PUT', body: bytes, headers: { 'transfer-encoding': 'chunked' } })
  await send('/health', { method: 'HEAD' })
  await send('//v1/x', { method: 'DELETE' })
  expect(provider.others.map(({ method, path, raw }) => [method, path, raw.length && raw.equals(bytes)])).toEqual([
    ['GET', '/v1/models?limit=1', 0],
    ['POST', '/v1/files', true],
    ['PUT', '/api/blobs/1', true],
    ['HEAD', '/health', 0],
    ['DELETE', '//v1/x', 0],
  ])
})

test('says so where the upstream is down', async () => {
  const { provider, send, ask } = await proxied()
  await provider.close()
  for (const reply of [await ask('openai-chat', []), await send('/v1/files', { body: 'x' })]) {
    expect(reply.status).toBe(502)
    expect(JSON.parse(reply.text).error.message).toContain(`${provider.url} did not answer (ECONNREFUSED)`)
  }
})

test('refuses what it cannot carry, before any of it reaches the upstream', async () => {
  const { provider, send } = await proxied()
  const websocket = { connection: 'upgrade', upgrade: 'websocket' }
  expect((await send('/v1/responses', { method: 'GET', headers: websocket })).status).toBe(426)
  expect((await send(`${provider.url}/v1/models`, { method: 'GET' })).status).toBe(400)
  expect((await send('/v1/messages', { headers: { 'content-length': 2 ** 28 } })).status).toBe(413)
  expect(provider.others).toEqual([])
})

describe('admission', () => {
  const models = { route: () => ({}) }

  test.each([
    [{}, 200],
    [{ host: 'localhost:1', origin: 'http://localhost:3000' }, 200],
    [{ origin: 'app://notes' }, 200],
    [{ origin: 'https://site.example' }, 401],
    [{ origin: 'http://localhost.site.example' }, 401],
    [{ origin: 'null' }, 401],
    [{ host: 'site.example' }, 401],
    [{ host: 'site.example', 'x-threadkeep-key': TENANT_KEY }, 200],
    [{ 'x-threadkeep-key': 'tk_revoked' }, 401],
  ])('%j gets %i', async (headers, status) => {
    const { provider, send } = await proxied({}, models)
    expect((await send('/v1/models', { method: 'GET', headers })).status).toBe(status)
    expect(provider.others).toHaveLength(status === 200 ? 1 : 0)
  })

  test('a key in the base URL goes no further', async () => {
    const { provider, send } = await proxied({}, models)
    await send(`/key/${TENANT_KEY}/v1/models`, { method: 'GET', headers: { host: 'site.example' } })
    expect(provider.others.map(({ path }) => path)).toEqual(['/v1/models'])
  })
})

test('a reply that is running at shutdown may end', async () => {
  const { provider, proxy } = await proxied()
  const gate = new EventTarget()
  provider.enqueue({ text: 'Whole.', hold: once(gate, 'open') })
  const body = JSON.stringify(bodyOf('anthropic', [], { stream: true }))
  const response = await open(proxy.url, PATHS.anthropic, { body })
  const closed = proxy.close()
  gate.dispatchEvent(new Event('open'))
  expect(await text(response)).toContain('message_stop')
  await closed
})

describe('an upstream that is not a provider', () => {
  async function proxyTo(listener: RequestListener) {
    const server = createServer(listener)
    await once(server.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => server.close().closeAllConnections())
    return proxied({ upstreams: [`http://127.0.0.1:${(server.address() as AddressInfo).port}`] })
  }

  test('keeps repeated headers, and the bytes of those that are not ASCII', async () => {
    const title = Buffer.from('Café 語').toString('latin1')
    const { send } = await proxyTo(({ headers }, response) => {
      response.writeHead(200, { 'x-title': headers['x-title'], 'set-cookie': ['a=1', 'b=2'] }).end()
    })
    const { headers } = await send('/', { method: 'GET', headers: { 'x-title': title } })
    expect(headers).toMatchObject({ 'x-title': title, 'set-cookie': ['a=1', 'b=2'] })
  })

  test('may answer before an upload has ended', async () => {
    const { proxy } = await proxyTo((_, response) => response.writeHead(401).end())
    const outgoing = request(`${proxy.url}/v1/files`, { method: 'POST' })
    outgoing.write('start')
    const [response] = await once(outgoing, 'response')
    await once(outgoing.end(Buffer.alloc(2 ** 25)), 'finish')
    expect(response.resume().statusCode).toBe(401)
  })
})
