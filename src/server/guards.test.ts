import { request } from 'undici'
import { expect, it, onTestFinished } from 'vitest'
import { longChat, user } from '../../test/support/service/chat.js'
import { clientOf } from '../../test/support/service/client.js'
import { runService, until } from '../../test/support/service/running.js'
import { openStore } from '../store/open.js'
import type { StartOptions } from './start.js'

async function start(options?: Partial<StartOptions>) {
  const store = await openStore(':memory:')
  onTestFinished(() => store.close())
  const node = await runService(store, options)
  /** Unlike fetch, it sends any header and body as given. */
  async function raw(path: string, headers: Record<string, string>, body?: string) {
    const all = { authorization: `Bearer ${node.app.token}`, 'content-type': 'application/json', ...headers }
    const reply = await request(node.url + path, { method: body === undefined ? 'GET' : 'POST', headers: all, body })
    return { status: reply.statusCode, text: await reply.body.text() }
  }
  return { ...node, raw }
}

it('answers only under its own names, and only to its own pages', async () => {
  const { url, raw } = await start({ allowedHosts: ['Chat.Example.test'] })
  const { port } = new URL(url)
  const cases: [Record<string, string>, number][] = [
    [{ host: `localhost:${port}` }, 200],
    [{ host: `[::1]:${port}` }, 200],
    [{ host: 'chat.example.test' }, 200],
    [{ host: `other.test:${port}` }, 403],
    [{ host: 'localhost.other.test' }, 403],
    [{ host: '192.0.2.1' }, 403],
    [{ origin: url }, 200],
    [{ origin: 'https://chat.example.test' }, 200],
    [{ origin: 'https://other.test' }, 403],
    [{ origin: 'http://127.0.0.1:1' }, 403],
    [{ origin: 'null' }, 403],
  ]
  for (const path of ['/api/v1/channels', '/health', '/openapi.json'])
    for (const [headers, status] of cases)
      expect([headers, (await raw(path, headers)).status]).toEqual([headers, status])
})

it("limits a tenant's requests over all its keys, and not another's", async () => {
  const { app, tenant } = await start({ requestsPerMinute: 3 })
  const [twin, other] = [await tenant('acme'), await tenant('other')]
  for (let count = 0; count < 3; count++) expect((await app.get('/channels')).status).toBe(200)
  const { status, headers } = await twin.get('/channels')
  expect([status, Number(headers.get('retry-after')) > 0]).toEqual([429, true])
  expect((await other.get('/channels')).status).toBe(200)
})

it('names the cause of a bad request, and stores nothing of it', async () => {
  const { app, raw } = await start({ maxBodyBytes: 100_000 })
  const body = (more: object) => JSON.stringify({ messages: [user('Hi')], ...more })
  const deep = `{"messages":[{"role":"user","content":"Hi","x":${'['.repeat(20_000)}${']'.repeat(20_000)}}]}`
  const cases: [string, number, string, Record<string, string>?][] = [
    [body({ messages: [user('x'.repeat(100_000))] }), 413, '100,000 bytes'],
    [body({}), 415, 'Content-Type', { 'content-type': 'application/x-www-form-urlencoded' }],
    ['{"messages": [', 400, 'Malformed JSON'],
    [body({ messages: [] }), 400, 'messages: Too small'],
    [body({ messages: Array(1001).fill({}) }), 400, 'messages: Too big'],
    [body({ messages: ['Hi'] }), 400, 'messages.0'],
    [body({ parentId: 'a' }), 400, 'parentId'],
    [body({ ids: ['a', 'b'] }), 400, 'a different id for each message'],
    [body({ ids: ['tk_summary_1'] }), 400, 'must not start with'],
    [deep, 400, 'nested more than'],
  ]
  for (const [text, status, cause, headers = {}] of cases)
    expect(await raw('/api/v1/channels/a/messages', headers, text)).toEqual({
      status,
      text: expect.stringContaining(cause),
    })
  for (const name of ['a%00b', 'x'.repeat(201)]) expect((await app.put(`/channels/${name}`, {})).status).toBe(400)
  expect((await app.get('/channels')).body.channels).toEqual([])
  expect((await raw('/api/v1/channels/a/messages', {}, `\uFEFF${body({})}\r\n`)).status).toBe(201)
  expect((await raw('/api/v1/channels/a/compact', {}, '')).text).toContain('unchanged')
})

it('limits open event streams, and frees each however it ends', async () => {
  const { url, app, admin } = await start()
  const hasOpen = (count: number) =>
    until(async () =>
      expect((await clientOf(url, admin.token).get('/metrics')).body).toContain(
        `\nthreadkeep_event_streams ${count}\n`,
      ),
    )
  const streams = await Promise.all(Array.from({ length: 200 }, () => app.events()))
  await expect(app.events()).rejects.toThrow('200 open event streams')
  await hasOpen(200)
  for (const { close } of streams) close()
  await hasOpen(0)
  await app.send('HEAD', '/events')
  await hasOpen(0)
})

it('sends conversation text as data that is not kept', async () => {
  const { app } = await start()
  await app.post('/channels/a/messages', { messages: [user('<script>alert(1)</script>')] })
  expect(Object.fromEntries((await app.get('/channels/a/context')).headers)).toMatchObject({
    'content-type': 'application/json',
    'x-content-type-options': 'nosniff',
    'cache-control': 'no-store',
  })
})

it('counts its work in metrics that name no channel', async () => {
  const { url, app, admin, ticks } = await start()
  await app.post('/channels/private-name/messages', { messages: longChat() })
  await app.post('/channels/private-name/compact')
  await app.get('/private-name')
  await ticks(1)
  const { body } = await clientOf(url, admin.token).get('/metrics')
  expect(body).toContain(`threadkeep_messages_total ${longChat().length}`)
  expect(body).toContain('threadkeep_compaction_seconds_count{trigger="manual",status="compacted"} 1')
  expect(body).toContain('route="/api/v1/channels/:id/messages",status="201"} 1')
  expect(body).toMatch(/^threadkeep_scan_seconds_count [1-9]/m)
  expect(body).not.toContain('private-name')
})
