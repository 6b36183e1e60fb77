import { expect, onTestFinished, test, vi } from 'vitest'
import {
  API_FORMATS,
  type ApiFormat,
  render,
  type Script,
  say,
  shell,
  system,
  turn,
  user,
} from '../../../test/support/histories/index.js'
import { runService } from '../../../test/support/service/running.js'
import type { ConversationView } from '../../service/overview/conversation-view.js'
import { openStore } from '../../store/open.js'

const ID = 'channel/acme/room'
const SCRIPT = [
  system('You are a careful agent.'),
  ...turn(
    'Fix the refund. Never push to main.',
    'The root cause is that `refundTotal` rounds each line after tax, while checkout rounds once.',
  ),
  ...turn('Now the invoices. Do not edit schema.sql.', 'The invoices are fixed.'),
  user('You can edit schema.sql now. Run the tests.'),
  shell('npm test', 'Exit code 1\nTests 1 failed', { failed: true }),
  user('What is left?'),
]

async function room(script: Script = SCRIPT, format: ApiFormat = 'openai-chat') {
  const store = await openStore(':memory:')
  onTestFinished(() => store.close())
  const service = await runService(store)
  let posts = 0
  const post = (more: Script) =>
    service.app.post('/channels/room/messages', { messages: render(more, format, `p${posts++}`), format })
  const get = (name: string, query: Record<string, string> = {}) =>
    service.admin.get(`/overview/${name}?${new URLSearchParams({ id: ID, ...query })}`)
  await post(script)
  return { ...service, post, get, view: async (): Promise<ConversationView> => (await get('view')).body }
}

test.each(API_FORMATS)("the chart's peak is the receipt's, and its end the channel's (%s)", async (format) => {
  const { app, post, view } = await room(SCRIPT, format)
  const { receipt } = (await app.post('/channels/room/compact')).body
  await post([say('One test fails.'), user('Fix it.')])
  const { growth } = await view()
  const drop = growth.findIndex(({ cut }) => cut === 1)
  expect([growth[drop - 1]?.tokens, growth[drop]?.tokens]).toEqual([receipt.tokensBefore, receipt.tokensAfter])
  expect(growth.at(-1)?.tokens).toBe((await app.get('/channels/room')).body.tokens)
})

test('each correction that an item offers is accepted, and then offers a way back', async () => {
  const { app, view } = await room()
  const { items } = await view()
  const offers = items.flatMap(({ id, actions }) =>
    actions.filter((action) => action !== 'restore').map((action) => ({ id, action })),
  )
  expect(new Set(offers.map(({ id }) => id.split('-')[0]))).toEqual(new Set(['rule', 'request', 'insight', 'failure']))
  for (const { id, action } of offers) {
    const text = action === 'reword' ? 'Other words.' : undefined
    expect((await app.post('/channels/room/correct', { id, action, text })).status, `${action} ${id}`).toBe(200)
    expect((await view()).items.find((item) => item.id === id)?.actions, `${action} ${id}`).toContain('restore')
    await app.post('/channels/room/correct', { id, action: 'restore' })
    expect((await view()).items).toEqual(items)
  }
  expect(items.at(-1)).toMatchObject({ text: 'What is left?', actions: [] })
})

test('looking again reads only what is new, and agrees with a first look', async () => {
  const { store, post, view } = await room()
  await view()
  const { length } = (await view()).row
  await post([say('One test fails.')])
  const read = vi.spyOn(store, 'read')
  const [again, atOnce] = await Promise.all([view(), view()])
  expect(Math.min(...read.mock.calls.map(([, from = 0]) => from))).toBe(length)
  const fresh = (await (await runService(store)).admin.get(`/overview/view?id=${ID}`)).body
  expect([again, atOnce]).toEqual([fresh, fresh])
})

test('a page of the log pairs calls with results, and cuts no secret in half', async () => {
  const key = `-----BEGIN RSA PRIVATE KEY-----\n${'MIIEowIBAAKCAQEAx3Jq9\n'.repeat(60)}-----END RSA PRIVATE KEY-----`
  const { get } = await room([user('Deploy.'), shell('cat id_rsa', `${key}\n${'word '.repeat(500)}end`)])
  const [, call] = (await get('log', { from: '0', count: '60' })).body
  expect(call).toMatchObject({ kind: 'call', label: '$ cat id_rsa', outcome: 'ok', result: { ref: 3, isCut: true } })
  const whole = (await get('entry', { ref: '3' })).body
  expect(whole.text).toMatch(/end$/)
  expect(JSON.stringify([call, whole])).not.toContain('MIIEow')
  expect((await get('log', { from: '2', count: '60' })).body).toMatchObject([{ kind: 'result', position: 2 }])
})

test('what is forgotten leaves every view', async () => {
  const { app, get } = await room()
  await app.post('/channels/room/compact')
  const everything = async () => {
    const replies = [
      get('view'),
      get('list'),
      get('preview'),
      get('briefing', { number: '1' }),
      get('log', { from: '0', count: '60' }),
      get('search', { q: 'main' }),
    ]
    return JSON.stringify((await Promise.all(replies)).map(({ body }) => body))
  }
  expect(await everything()).toContain('Never push to main')
  await app.delete('/channels/room/entries/1')
  expect(await everything()).not.toContain('Never push to main')
})

test('only the admin reads it, and bad input is named', async () => {
  const { url, app, get } = await room()
  for (const name of ['list', 'search', 'view', 'log', 'entry', 'briefing', 'preview']) {
    const address = `${url}/api/admin/overview/${name}?id=${ID}`
    expect((await fetch(address)).status).toBe(401)
    expect((await fetch(address, { headers: { authorization: `Bearer ${app.token}` } })).status).toBe(403)
  }
  expect((await get('view', { id: 'absent' })).status).toBe(404)
  expect((await get('view', { id: 'a\0b' })).status).toBe(400)
  expect((await get('entry', { ref: '9999' })).status).toBe(400)
  expect((await get('log', { from: '0', count: '100000' })).body.error.message).toMatch(/^count: /)
  expect((await get('log', { from: '1e12', count: '1' })).body.error.message).toMatch(/^from: /)
  expect((await get('list', { q: '\0%_' })).body.rows).toEqual([])
})
