import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { afterAll, expect, it, onTestFinished } from 'vitest'
import { openUserStore } from '../../src/service/manage.js'
import { appendMessages } from '../../src/service/stored-append.js'
import { queryAt, startPostgres } from '../postgres/server.js'
import { scratchFolder, threadkeep } from '../support/command.js'
import { longChat, turns, user } from '../support/service/chat.js'
import { clientOf } from '../support/service/client.js'
import { startNode } from '../support/service/node-process.js'
import { runService } from '../support/service/running.js'

const { newDatabase, stop } = await startPostgres()
afterAll(stop)

const READS = [
  '',
  '/context',
  '/messages?view=tree&limit=1000',
  '/summaries',
  '/ledger',
  '/recall/3',
  '/search?q=zebra',
]

/** A store with rows in every table, and what its tenant reads from it. */
async function filledStore(home: string) {
  const store = await openUserStore({ home: join(home, 'data') })
  const { app, admin, close } = await runService(store)
  const { ids } = (await app.post('/channels/a/messages', { messages: [...longChat(), ...turns(60, 20)] })).body
  await app.delete('/channels/a/entries/6')
  await app.post('/channels/a/pin', { text: 'T-4417' })
  await app.post('/channels/a/compact')
  await app.post('/channels/a/messages', { messages: [user('Left behind')] })
  await app.post('/channels/a/messages', {
    messages: [user('A zebra \0 \ud800 😀')],
    ids: ['z'],
    parent_id: ids.at(-1),
  })
  await app.put('/channels/gone', {})
  await app.delete('/channels/gone')
  await admin.put('/settings/auto_compaction_threshold', { value: 0.57 })
  await appendMessages(store, 'plugin', turns(1))
  await store.setOrigin('plugin', { opening: 1, drifts: false })
  await store.setProjectRule('/shop', 'Use tabs.', true)
  await store.registerThreads('plugin', [{ id: 'thread-1', name: 'orders', status: 'active' }])
  const control = { action: 'observe', role: 'compressor', model: 'm', edits: [], afterRef: 2 } as const
  await store.changeObserver('plugin', () => ({
    state: {},
    observed: { control: { ...control, edits: [] }, length: 2 },
  }))
  const read = await Promise.all(READS.map(async (path) => (await app.get(`/channels/a${path}`)).body))
  await close()
  await store.close()
  return { token: app.token, read }
}

it('moves every table, and the service carries on with the same keys', async () => {
  const [home, url] = [scratchFolder(), await newDatabase()]
  const { token, read } = await filledStore(home)
  const moved = threadkeep(home, ['move', '--database', url])
  expect([moved.stderr, moved.stdout]).toEqual(['', expect.stringContaining('Copied 2 conversations, 154 records')])

  const sqlite = new DatabaseSync(join(home, 'data', 'store.db'))
  onTestFinished(() => sqlite.close())
  const tables = await queryAt(url, "select tablename from pg_tables where schemaname = 'public'")
  const sorted = (rows: object[]) => rows.map((row) => JSON.stringify(row)).sort()
  for (const { tablename } of tables.filter(({ tablename }) => !['search', 'passages'].includes(tablename))) {
    const all = `select * from ${tablename}`
    const rows = sorted(await queryAt(url, all))
    expect(rows, tablename).not.toEqual([])
    expect(rows, tablename).toEqual(sorted(sqlite.prepare(all).all()))
  }

  const node = await startNode(scratchFolder(), ['--database', url])
  onTestFinished(async () => void (await node.stop()))
  expect(node.printed.join()).not.toContain(new URL(url).password)
  const app = clientOf(`${node.url}/api/v1`, token)
  expect(await Promise.all(READS.map(async (path) => (await app.get(`/channels/a${path}`)).body))).toEqual(read)
  expect((await app.post('/channels/a/messages', { messages: [user('More')] })).status).toBe(201)
  expect((await app.post('/channels/a/pin', { text: 'T-2' })).status).toBe(200)

  expect(threadkeep(home, ['move', '--database', url])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not empty'),
  })
})

it('names the cause where PostgreSQL refuses, without the password', async () => {
  const url = new URL(await newDatabase())
  url.password = 'hunter2'
  const { status, stderr } = threadkeep(scratchFolder(), ['serve', '--port', '0', '--database', url.href])
  expect([status, stderr]).toEqual([2, expect.stringContaining('password authentication failed')])
  expect(stderr).not.toContain('hunter2')
})
