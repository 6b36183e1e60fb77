import { describe, expect, it } from 'vitest'
import { estimateTokens } from '../../../src/index.js'
import { assistant, longChat, RULE, turns, user } from './chat.js'
import type { Client } from './client.js'
import { type NewDatabase, runService } from './running.js'

const contextOf = async (app: Client) => (await app.get('/channels/a/context')).body.messages

/** The count that the scanner goes by must be that of the context, after any change. */
async function expectExactCount(app: Client): Promise<void> {
  const { tokens, fill, window } = (await app.get('/channels/a')).body
  expect(tokens).toBe(estimateTokens(await contextOf(app)))
  expect(fill).toBeCloseTo(tokens / window, 9)
}

export function channelSuite(newDatabase: NewDatabase): void {
  const start = async () => runService(await (await newDatabase())())
  const post = (app: Client, messages: unknown[], more = {}, headers = {}) =>
    app.post('/channels/a/messages', { messages, ...more }, headers)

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

  describe('the tree', () => {
    it('branches on an edit or a regeneration, and goes back', async () => {
      const { app } = await start()
      await post(app, turns(2), { ids: ['q0', 'a0', 'q1', 'a1'] })
      await post(app, [assistant('Again')], { ids: ['a1b'], parent_id: 'q1' })
      expect(await contextOf(app)).toEqual([...turns(2).slice(0, 3), assistant('Again')])
      await post(app, [user('From the top')], { ids: ['q0b'], parent_id: null })
      expect(await contextOf(app)).toEqual([user('From the top')])
      expect((await post(app, [assistant('Again')], { ids: ['a1b'], parent_id: 'q1' })).status).toBe(200)
      expect(await contextOf(app)).toEqual([user('From the top')])
      await post(app, [user('Thanks')], { ids: ['q2'], parent_id: 'a1' })
      expect(await contextOf(app)).toEqual([...turns(2), user('Thanks')])
      await app.put('/channels/a/head', { id: 'a1b' })
      const { messages } = (await app.get('/channels/a/messages?view=tree')).body
      expect(messages.map(({ id, parent_id, live }: Record<string, unknown>) => `${parent_id}>${id} ${live}`)).toEqual([
        'null>q0 true',
        'q0>a0 true',
        'a0>q1 true',
        'q1>a1 false',
        'q1>a1b true',
        'null>q0b false',
        'a1>q2 false',
      ])
      expect((await app.get('/channels/a/recall/4')).body.parts[0].text).toBe('Again')
      expect((await app.get('/channels/a/search?q=thanks')).body.hits).toEqual([])
      await expectExactCount(app)
    })

    it('refuses a branch in a format that the other branches are not in', async () => {
      const { app } = await start()
      const call = { id: 'c1', type: 'function', function: { name: 'find', arguments: '{}' } }
      await post(app, [user('Hi'), { role: 'assistant', tool_calls: [call] }], { ids: ['q', 'a'] })
      const anthropic = { role: 'assistant', content: [{ type: 'tool_use', id: 'c2', name: 'find', input: {} }] }
      expect((await post(app, [anthropic], { parent_id: 'q' })).body.error.message).toContain('another branch')
    })

    it('keeps a summary to its own path', async () => {
      const { app } = await start()
      const { ids } = (await post(app, longChat())).body
      const { summary } = (await app.post('/channels/a/compact')).body
      const compacted = await contextOf(app)
      await post(app, [user('Edited')], { parent_id: ids[21] })
      expect(await contextOf(app)).toEqual([...longChat().slice(0, 22), user('Edited')])
      await expectExactCount(app)
      await app.put('/channels/a/head', { id: ids[21] })
      expect((await app.post('/channels/a/compact')).body.status).toBe('compacted')
      await post(app, [user('Back')], { parent_id: summary.id })
      expect(await contextOf(app)).toEqual([...compacted, user('Back')])
      const { summaries } = (await app.get('/channels/a/summaries')).body
      expect(summaries).toMatchObject([{ state: 'in-use' }, { state: 'superseded' }])
      await expectExactCount(app)
    })

    it.each(['oldest', 'newest'])('pages through messages and summaries, %s first', async (order) => {
      const { app } = await start()
      const { ids } = (await post(app, longChat())).body
      await app.post('/channels/a/compact')
      const later = (await post(app, turns(2, 20))).body.ids
      const seen: string[] = []
      for (let cursor = ''; ; ) {
        const { messages, next } = (await app.get(`/channels/a/messages?order=${order}&limit=5${cursor}`)).body
        seen.push(...messages.map(({ id }: { id: string }) => id))
        if (!next) break
        cursor = `&cursor=${next}`
      }
      expect(order === 'oldest' ? seen : seen.reverse()).toEqual([...ids, 'tk_summary_1', ...later])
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
      await expectExactCount(app)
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
