import { describe, expect, it, onTestFinished } from 'vitest'
import { appendMessages } from '../../../src/service/stored-append.js'
import { longChat, user } from './chat.js'
import type { Client } from './client.js'
import { clientOf } from './client.js'
import { type NewDatabase, runService, until } from './running.js'

/** Every operation that the OpenAPI document has under a prefix, so that a new route cannot be missed. */
async function operations(url: string, prefix: string): Promise<[method: string, path: string][]> {
  const { paths } = (await (await fetch(`${url}/openapi.json`)).json()) as { paths: Record<string, object> }
  return Object.entries(paths)
    .filter(([path]) => path.startsWith(prefix))
    .flatMap(([path, methods]) => Object.keys(methods).map((method): [string, string] => [method.toUpperCase(), path]))
}

async function listen(client: Client, query?: string) {
  const stream = await client.events(query)
  onTestFinished(stream.close)
  return stream
}

export function tenantSuite(newDatabase: NewDatabase): void {
  async function start() {
    const connect = await newDatabase()
    return { connect, ...(await runService(await connect())) }
  }

  describe('a tenant', () => {
    it("reaches nothing of another's, by any route or name", async () => {
      const { url, app, tenant, store } = await start()
      const { ids } = (await app.post('/channels/plans/messages', { messages: longChat() })).body
      await app.post('/channels/plans/compact')
      await appendMessages(store, 'agent-session', longChat())
      const before = (await app.get('/channels/plans/messages?view=tree')).body
      const other = await tenant('acm')
      const routes = await operations(url, '/api/v1/channels/{id}')
      const creating = ['PUT /api/v1/channels/{id}', 'POST /api/v1/channels/{id}/messages']
      expect(routes.length).toBeGreaterThan(15)
      for (const name of ['plans', 'e/plans', '../acme/plans', 'channel/acme/plans', 'agent-session'])
        for (const [method, path] of routes.filter((route) => !creating.includes(route.join(' ')))) {
          const asked = path.slice('/api/v1'.length).replace('{id}', encodeURIComponent(name)).replace('{ref}', '1')
          const { body } = await other.send(method, asked, method === 'GET' ? undefined : {})
          expect([method, asked, body.error.message]).toEqual([method, asked, 'There is no such channel.'])
        }
      expect((await other.get('/channels')).body).toEqual({ channels: [] })

      expect((await other.post('/channels/plans/messages', { messages: [user('Mine')], ids: [ids[0]] })).status).toBe(
        201,
      )
      for (const id of [ids[1], 'tk_record_2', 'tk_summary_1']) {
        expect((await other.put('/channels/plans/head', { id })).status).toBe(404)
        expect((await other.post('/channels/plans/messages', { messages: [user('Hi')], parent_id: id })).status).toBe(
          404,
        )
      }
      expect((await other.get('/channels/plans/search?q=refund')).body.hits).toEqual([])
      expect((await other.post('/channels/plans/query', { question: 'what about the refund' })).body.passages).toEqual(
        [],
      )
      expect((await other.get('/channels/plans/context')).body.messages).toEqual([user('Mine')])
      await other.delete('/channels/plans')
      expect((await app.get('/channels/plans/messages?view=tree')).body).toEqual(before)
    })

    it('is apart from the admin, and every route needs a key', async () => {
      const { url, app, admin } = await start()
      const routes = [...(await operations(url, '/api/')), ['GET', '/metrics'] as const]
      for (const [method, path] of routes) {
        const wrongRole = path.startsWith('/api/v1') ? admin.token : app.token
        const statuses = []
        for (const token of ['', 'tk_unknown', wrongRole])
          statuses.push((await clientOf(url, token).send(method, path.replace(/\{\w+\}/g, '1'))).status)
        expect([method, path, statuses]).toEqual([method, path, [401, 401, 403]])
      }
    })

    it('loses a revoked key at once on every node, with its event stream', async () => {
      const { admin, connect } = await start()
      const { id, token } = (await admin.post('/keys', { tenant: 'acme', label: 'CI' })).body
      const other = await runService(await connect())
      const there = clientOf(`${other.url}/api/v1`, token)
      const { ended } = await listen(there)
      let hasEnded = false
      void ended.then(() => {
        hasEnded = true
      })
      expect(JSON.stringify((await admin.get('/keys')).body)).not.toContain(token)
      expect((await admin.delete(`/keys/${id}`)).status).toBe(204)
      expect((await there.get('/channels')).status).toBe(401)
      await until(async () => {
        await other.app.put('/channels/a', {})
        expect(hasEnded).toBe(true)
      })
    })

    it('lists its channels in pages', async () => {
      const { app, tenant } = await start()
      for (const name of ['c', 'a', 'b']) await app.put(`/channels/${name}`, {})
      await (await tenant('zed')).put('/channels/z', {})
      const first = (await app.get('/channels?limit=2')).body
      const second = (await app.get(`/channels?limit=2&cursor=${first.next}`)).body
      expect([first, second]).toMatchObject([{ channels: [{ id: 'a' }, { id: 'b' }] }, { channels: [{ id: 'c' }] }])
      expect(second.next).toBeUndefined()
    })
  })

  describe('the admin', () => {
    it('lists, filters and searches every conversation', async () => {
      const { app, admin, store } = await start()
      await app.post('/channels/full/messages', { messages: longChat() })
      await app.post('/channels/50%25/messages', { messages: [user('Hi')] })
      await appendMessages(store, 'proxied', [user('A refund, please')])
      await store.create({ id: 'session', format: 'pi' })
      await store.describe('session', { title: 'Rotate password=hunter2hunter2' })
      const list = async (query: string) => (await admin.get(`/conversations?${query}`)).body.conversations
      const ids = async (query: string) => (await list(query)).map(({ id }: { id: string }) => id)
      expect(await ids('')).toHaveLength(4)
      expect(await ids('order=fill')).toEqual(['channel/acme/full', 'channel/acme/50%'])
      expect(await ids('order=fill&limit=1&cursor=1')).toEqual(['channel/acme/50%'])
      expect([await ids('kind=agent'), await ids('kind=app')]).toEqual([['session'], ['proxied']])
      expect([await ids('q=%25'), await ids('q=ROTATE')]).toEqual([['channel/acme/50%'], ['session']])
      expect((await list('kind=agent'))[0].title).not.toContain('hunter2')
      const { hits } = (await admin.get('/search?q=refund')).body
      expect(hits.map(({ conversation }: Record<string, string>) => conversation).sort()).toEqual([
        'channel/acme/full',
        'proxied',
      ])
    })
  })

  describe('live events', () => {
    it('reach a client on another node, and only their own tenant', async () => {
      const { app, admin, connect } = await start()
      const there = await runService(await connect())
      const stranger = await there.tenant('acm')
      const [own, one, foreign, all] = [
        await listen(there.app),
        await listen(there.app, '?id=b'),
        await listen(stranger),
        await listen(there.admin),
      ]
      const steps = {
        messages: () => app.post('/channels/a/messages', { messages: longChat() }),
        summary: () => app.post('/channels/a/compact'),
        undo: () => app.post('/channels/a/undo'),
        ledger: () => app.post('/channels/a/pin', { text: 'T-1' }),
        updated: () => app.put('/channels/a', { window: 9000 }),
        deleted: () => app.delete('/channels/a'),
      }
      for (const [type, step] of Object.entries(steps)) {
        await step()
        await until(() => expect(own.seen.at(-1)).toEqual({ type, channel: 'a' }))
      }
      await admin.put('/settings/auto_compaction_threshold', { value: 0.8 })
      await appendMessages(await connect(), 'plugin', [user('Hi')])
      await app.put('/channels/b', {})
      await stranger.put('/channels/z', {})
      await until(() => expect(foreign.seen).toEqual([{ type: 'reset' }, { type: 'updated', channel: 'z' }]))
      await until(() => expect(one.seen).toEqual([{ type: 'reset' }, { type: 'updated', channel: 'b' }]))
      await until(() =>
        expect(all.seen).toEqual(
          expect.arrayContaining([{ type: 'settings' }, { type: 'messages', conversation: 'plugin' }]),
        ),
      )
    })
  })
}
