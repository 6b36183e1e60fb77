import { describe, expect, it } from 'vitest'
import { compactNow } from '../../../src/service/channels/compact.js'
import { assistant, longChat, RULE, turns, user } from './chat.js'
import { contextOf, expectExactCount, post } from './one-channel.js'
import { type NewDatabase, runService } from './running.js'

export function channelSuite(newDatabase: NewDatabase): void {
  const start = async () => runService(await (await newDatabase())())

  describe('appending', () => {
    it('gives back what was posted, exactly', async () => {
      const { app } = await start()
      const messages = [
        { role: 'system', content: 'Be brief.' },
        { ...user('a\0b \ud800 é 😀'), mine: [1] },
        assistant('Hi'),
      ]
      const { status, body } = await post(app, messages)
      expect([status, body.ids.length, body.channel.message_count]).toEqual([201, 3, 3])
      expect(await contextOf(app)).toEqual(messages)
      await expectExactCount(app)
    })

    it.each(['a/b', '50%', '%2F', 'général #1?', 'x'.repeat(200), "'; drop table"])(
      'takes the odd name number %#',
      async (name) => {
        const { app, admin } = await start()
        await app.post(`/channels/${encodeURIComponent(name)}/messages`, { messages: [user('Hi')] })
        expect((await app.get(`/channels/${encodeURIComponent(name)}`)).body.id).toBe(name)
        expect((await admin.get(`/conversations/${encodeURIComponent(`channel/acme/${name}`)}`)).status).toBe(200)
      },
    )

    it('stores a request once, however often and however concurrently it is sent', async () => {
      const { app } = await start()
      const key = { 'idempotency-key': 'turn-1' }
      const replies = await Promise.all(Array.from({ length: 6 }, () => post(app, turns(1), {}, key)))
      expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 200, 200, 200, 201])
      expect(new Set(replies.map(({ body }) => String(body.ids))).size).toBe(1)
      for (const other of [turns(1, 1), turns(2), turns(1).slice(0, 1)])
        expect((await post(app, other, {}, key)).status).toBe(409)
      expect(await contextOf(app)).toEqual(turns(1))
    })

    it('takes an overlapping stretch with ids, and refuses an id that is used for something else', async () => {
      const { app } = await start()
      await post(app, turns(1), { ids: ['q0', 'a0'] })
      expect((await post(app, turns(2), { ids: ['q0', 'a0', 'q1', 'a1'] })).status).toBe(201)
      const clash = await post(app, [user('Other')], { ids: ['q1'] })
      expect([clash.status, clash.body.error.message]).toEqual([409, expect.stringContaining('"q1"')])
      expect((await post(app, [user('New'), turns(1)[1]], { ids: ['new', 'a0'] })).status).toBe(409)
      expect((await post(app, turns(1, 1), { ids: ['q1', 'a1'], parent_id: null })).status).toBe(409)
      expect(await contextOf(app)).toEqual(turns(2))
    })

    it('loses none of many appends at once', async () => {
      const { app } = await start()
      await Promise.all(Array.from({ length: 30 }, (_, at) => post(app, turns(1, at))))
      const context = await contextOf(app)
      expect(context).toHaveLength(60)
      expect(context).toEqual(expect.arrayContaining(turns(30)))
      await expectExactCount(app)
    })

    it('leaves nothing behind a refused append', async () => {
      const { app } = await start()
      expect((await post(app, [user('Hi'), { role: 'wizard' }])).status).toBe(400)
      expect((await app.get('/channels/a')).status).toBe(404)
      await post(app, turns(2), { ids: ['q0', 'a0', 'q1', 'a1'] })
      expect((await post(app, [{ role: 'wizard' }], { parent_id: 'a0' })).status).toBe(400)
      expect((await post(app, [user('Hi')], { parent_id: 'none' })).status).toBe(404)
      expect(await contextOf(app)).toEqual(turns(2))
    })

    it("takes a window from a model's name, and asks where it knows none", async () => {
      const { app } = await start()
      const created = await app.put('/channels/a', { model: 'gpt-4o' })
      expect([created.status, created.body.window]).toEqual([201, 128_000])
      expect((await app.put('/channels/a', { model: 'ours-7b' })).body.error.message).toContain('Give "window"')
      await post(app, turns(2))
      expect((await app.put('/channels/a', { window: 2000 })).body).toMatchObject({ model: 'gpt-4o', window: 2000 })
      await expectExactCount(app)
    })
  })

  describe('compacting', () => {
    it('makes a summary message, and undoes it', async () => {
      const { app } = await start()
      const { ids } = (await post(app, longChat())).body
      const { status, summary } = (await app.post('/channels/a/compact')).body
      const context = await contextOf(app)
      expect([status, summary.parent_id, summary.message]).toEqual(['compacted', ids.at(-1), context[0]])
      const summarized_count = longChat().length - (context.length - 1)
      expect(summary.metadata).toEqual({ summarized_count, utility_model: 'built-in', trigger: 'manual' })
      expect(context[0].content).toContain(RULE)
      await expectExactCount(app)
      expect((await app.post('/channels/a/compact')).body.status).toBe('unchanged')
      await post(app, [user('More')])
      expect((await app.post('/channels/a/undo')).body).toEqual({ undone: summary.id })
      expect(await contextOf(app)).toEqual([...longChat(), user('More')])
      expect((await app.post('/channels/a/undo')).status).toBe(409)
      await expectExactCount(app)
    })

    it('makes one summary of many requests, and loses no message that arrives meanwhile', async () => {
      const { app } = await start()
      await post(app, longChat())
      const compactions = Array.from({ length: 4 }, () => app.post('/channels/a/compact'))
      await Promise.all([...compactions, post(app, [user('Late')])])
      expect((await app.get('/channels/a/summaries')).body.summaries).toHaveLength(1)
      expect((await contextOf(app)).at(-1)).toEqual(user('Late'))
      await expectExactCount(app)
    })

    it('records one of two plans that raced, and none for a channel that was begun anew', async () => {
      const { app, store } = await start()
      const racing = (meanwhile: () => Promise<unknown>) => {
        let done: Promise<unknown> | undefined
        const atomically: typeof store.atomically = async (work) => {
          done ??= meanwhile()
          await done
          return store.atomically(work)
        }
        return compactNow({ ...store, atomically }, 'channel/acme/a', { trigger: 'manual' })
      }
      await post(app, longChat())
      await racing(() => app.delete('/channels/a').then(() => post(app, turns(20))))
      expect(JSON.stringify(await contextOf(app))).not.toContain(RULE)
      await post(app, turns(20, 20))
      expect((await racing(() => app.post('/channels/a/compact')))?.status).toBe('unchanged')
      expect((await app.get('/channels/a/summaries')).body.summaries).toHaveLength(2)
    })

    it("obeys the human's controls", async () => {
      const { app } = await start()
      await post(app, longChat())
      const [rule] = (await app.post('/channels/a/query', { question: 'what are the rules' })).body.items
      await app.post('/channels/a/correct', { action: 'reword', id: rule.id, text: 'Never refund above 50 euros.' })
      await app.post('/channels/a/pin', { text: 'The ticket is T-4417.' })
      expect((await app.post('/channels/a/redirect', { on: 'carrier' })).body).toMatchObject({ on: 'carrier' })
      expect((await app.get('/channels/a/ledger')).body.items).toContainEqual(expect.objectContaining({ kind: 'pin' }))
      const { content } = (await app.post('/channels/a/compact')).body.summary.message
      for (const text of [content, (await app.get('/channels/a/briefing')).body.text]) {
        expect(text).toContain('Never refund above 50 euros.')
        expect(text).toContain('T-4417')
      }
    })
  })

  describe('erasing', () => {
    it('takes an entry out of the log, the summaries and the index', async () => {
      const { app } = await start()
      await post(app, longChat())
      await app.post('/channels/a/compact')
      expect((await app.delete('/channels/a/entries/1')).body).toEqual({ refs: [1] })
      for (const path of ['context', 'messages?view=tree', 'summaries', 'ledger', 'search?q=refund', 'recall/1'])
        expect(JSON.stringify((await app.get(`/channels/a/${path}`)).body)).not.toContain('refund')
      expect((await app.get('/channels/a/context')).body.summary_id).toBe('tk_summary_2')
      await expectExactCount(app)
    })

    it('answers 404 for a reference on either side of those that there are', async () => {
      const { app } = await start()
      await post(app, [user('Hello')])
      for (const ref of [0, 2]) expect((await app.get(`/channels/a/recall/${ref}`)).status).toBe(404)
    })

    it('deletes a channel, whose name may then be used again', async () => {
      const { app } = await start()
      await post(app, longChat())
      expect((await app.delete('/channels/a')).status).toBe(204)
      expect((await app.get('/channels/a/context')).status).toBe(404)
      await post(app, [user('Hi')])
      expect(await contextOf(app)).toEqual([user('Hi')])
      await expectExactCount(app)
    })
  })
}
