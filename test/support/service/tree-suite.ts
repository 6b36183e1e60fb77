import { describe, expect, it } from 'vitest'
import { assistant, longChat, turns, user } from './chat.js'
import { contextOf, expectExactCount, post } from './one-channel.js'
import { type NewDatabase, runService } from './running.js'

export function treeSuite(newDatabase: NewDatabase): void {
  const start = async () => runService(await (await newDatabase())())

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
}
