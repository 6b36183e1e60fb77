import { describe, expect, it, onTestFinished } from 'vitest'
import { startProvider } from '../provider-server/index.js'
import type { ProviderOptions } from '../provider-server/types.js'
import { longChat, turns, user } from './chat.js'
import type { Client } from './client.js'
import { contextOf } from './one-channel.js'
import { type NewDatabase, runService, until } from './running.js'
import { hasSummaries, summariesOf, turn } from './scanner-suite.js'

async function providerWith(options: ProviderOptions) {
  const provider = await startProvider(options)
  onTestFinished(() => provider.close())
  return provider
}

const post = (app: Client, messages: unknown[]) => app.post('/channels/a/messages', { messages, format: 'anthropic' })

export function modelSuite(newDatabase: NewDatabase): void {
  const start = async () => runService(await (await newDatabase())())

  describe('a chat product whose model binds its reasoning', () => {
    async function product() {
      const [node, provider] = [
        await start(),
        await providerWith({ script: () => ({ thinking: 'Hm.', text: 'Done.' }) }),
      ]
      /** Sends the channel's context to the model, and returns the reply. */
      async function ask() {
        const { messages } = (await node.app.get('/channels/a/context')).body
        const tools = [{ name: 'find', input_schema: { type: 'object' } }]
        const body = {
          model: 'm',
          max_tokens: 2000,
          thinking: { type: 'enabled', budget_tokens: 1024 },
          tools,
          messages,
        }
        const response = await fetch(`${provider.url}/v1/messages`, { method: 'POST', body: JSON.stringify(body) })
        expect(provider.faults).toEqual([])
        return { role: 'assistant', content: ((await response.json()) as { content: { id?: string }[] }).content }
      }
      await post(node.app, [...longChat(), user('And order 99?')])
      /** Has the model call a tool, and returns its reply and the result. */
      async function call() {
        provider.enqueue({ thinking: 'Look.', calls: [{ name: 'find', input: {} }] })
        const reply = await ask()
        const result = { type: 'tool_result', tool_use_id: reply.content.at(-1)?.id, content: 'Here' }
        return [reply, { role: 'user', content: [result] }] as const
      }
      return { ...node, ask, call }
    }

    it('may append a reply that was written before the summary', async () => {
      const { app, admin, ask } = await product()
      const reply = await ask()
      await turn(admin, true)
      await hasSummaries(app, 'a', 1)
      await post(app, [reply, user('Thanks')])
      await post(app, [await ask(), user('Bye')])
      await ask()
      expect(await summariesOf(app, 'a')).toMatchObject([{ state: 'undone' }, { state: 'in-use' }])
    })

    it('gets its summary in a tool loop, when the results are in', async () => {
      const { app, admin, ask, call, logged } = await product()
      const [reply, result] = await call()
      await post(app, [reply])
      await turn(admin, true)
      await until(() =>
        expect(logged('auto-compaction')).toContainEqual(expect.objectContaining({ status: 'deferred' })),
      )
      await post(app, [result])
      await ask()
      expect(await summariesOf(app, 'a')).toMatchObject([{ state: 'in-use', metadata: { trigger: 'auto' } }])
    })

    it('goes on after an undo', async () => {
      const { app, ask } = await product()
      await app.post('/channels/a/compact')
      await post(app, [await ask(), user('Thanks')])
      await app.post('/channels/a/undo')
      const reply = await ask()
      await post(app, [reply, user('Bye')])
      await ask()
      expect((await app.get('/channels/a/context')).body.messages.at(-2)).toEqual(reply)
    })

    it('is refused an undo until a tool loop that began after the summary has ended', async () => {
      const { app, ask, call } = await product()
      await app.post('/channels/a/compact')
      for (const message of await call()) {
        await post(app, [message])
        expect(await app.post('/channels/a/undo')).toMatchObject({ status: 409 })
      }
      await post(app, [await ask()])
      expect(await app.post('/channels/a/undo')).toMatchObject({ status: 200 })
      await post(app, [user('Thanks')])
      await ask()
    })

    it("gets a tool loop's reasoning back when a summary made in it is undone", async () => {
      const { app, ask, call } = await product()
      const round = await call()
      await post(app, [...round])
      await app.post('/channels/a/compact')
      expect(await app.post('/channels/a/undo')).toMatchObject({ status: 200 })
      expect((await contextOf(app)).slice(-2)).toEqual(round)
      await ask()
    })

    it('may append a reply that was written before an undo', async () => {
      const { app, ask } = await product()
      await app.post('/channels/a/compact')
      const reply = await ask()
      await app.post('/channels/a/undo')
      await post(app, [reply, user('Thanks')])
      await post(app, [await ask(), user('Bye')])
      await ask()
      expect(await summariesOf(app, 'a')).toMatchObject([{ state: 'undone' }])
    })

    it('keeps the summary where such a reply opens a tool loop', async () => {
      const { app, ask, call } = await product()
      await app.post('/channels/a/compact')
      const round = await call()
      await app.post('/channels/a/undo')
      await post(app, [...round])
      await post(app, [await ask(), user('Bye')])
      await ask()
      expect(await summariesOf(app, 'a')).toMatchObject([{ state: 'in-use' }])
    })

    it('may go back to a branch that is older than the summary above it', async () => {
      const { app, ask } = await product()
      const fork = (await app.get('/channels/a/messages?order=newest&limit=1')).body.messages[0].id
      const { ids } = (await post(app, [await ask(), user('Thanks')])).body
      await app.put('/channels/a/head', { id: fork })
      await app.post('/channels/a/compact')
      await app.put('/channels/a/head', { id: ids.at(-1) })
      await post(app, [await ask(), user('Bye')])
      await ask()
    })

    it('goes on after a message is forgotten, without the reasoning that had read it', async () => {
      const { app, ask } = await product()
      await post(app, [await ask(), user('Thanks')])
      await app.delete('/channels/a/entries/3')
      expect(JSON.stringify(await contextOf(app))).not.toContain('Hm.')
      await post(app, [await ask(), user('Bye')])
      await ask()
    })
  })

  describe('the utility model', () => {
    const note = {
      kind: 'insight',
      text: 'No order has left the depot late.',
      refs: [2],
      quote: 'Order 0 left the depot on time.',
      weight: 3,
    }

    /** Long enough for the observer's cost cap to allow a pass. */
    async function observed(options: ProviderOptions) {
      const [node, provider] = [await start(), await providerWith(options)]
      await node.admin.put('/settings/utility_model', { value: `compatible/small-1@${provider.url}/v1` })
      await node.app.put('/channels/out', { window: 30_000, auto_compaction: false })
      await node.app.put('/channels/a', { window: 30_000 })
      await node.app.post('/channels/out/messages', { messages: [user('Keep me private.'), ...turns(110).slice(1)] })
      await node.app.post('/channels/a/messages', { messages: turns(110) })
      return { ...node, provider }
    }

    it('reads channels as they grow, and is named by their summaries', async () => {
      const { app, admin, provider } = await observed({ script: () => JSON.stringify({ edits: [note] }) })
      await until(async () => expect(JSON.stringify((await app.get('/channels/a/ledger')).body)).toContain(note.text))
      await turn(admin, true)
      await hasSummaries(app, 'a', 1)
      expect((await summariesOf(app, 'a'))[0].metadata).toMatchObject({ utility_model: 'small-1', trigger: 'auto' })
      expect((await app.get('/channels/a/context')).body.messages[0].content).toContain(note.text)
      expect(provider.requests.filter(({ text }) => text.includes('Keep me private.'))).toEqual([])
    })

    it('stops no summary when it fails', async () => {
      const { app, admin, logged } = await observed({ script: () => ({ error: { status: 401 } }) })
      await turn(admin, true)
      await hasSummaries(app, 'a', 1)
      expect((await summariesOf(app, 'a'))[0].metadata.utility_model).toBe('built-in')
      await until(() => expect(logged('observer failed')).toMatchObject([{ conversation: 'channel/acme/a' }]))
    })
  })
}
