import { describe, expect, it, onTestFinished, vi } from 'vitest'
import type { Store } from '../../../src/store/store.js'
import { assistant, longChat, RULE, turns, user } from './chat.js'
import type { Client } from './client.js'
import { type NewDatabase, runService, until } from './running.js'

export const summariesOf = async (app: Client, name: string) =>
  (await app.get(`/channels/${name}/summaries`)).body.summaries
export const hasSummaries = (app: Client, name: string, count: number) =>
  until(async () => expect(await summariesOf(app, name)).toHaveLength(count))
export const turn = (admin: Client, value: boolean) => admin.put('/settings/auto_compaction_enabled', { value })
const post = (app: Client, name: string, messages: unknown[], more = {}) =>
  app.post(`/channels/${name}/messages`, { messages, ...more })

/** Moves the clock on, and leaves the timers alone. */
function passMinutes(minutes: number): void {
  const later = Date.now() + minutes * 60_000
  vi.useFakeTimers({ toFake: ['Date'], now: later, shouldAdvanceTime: true })
  onTestFinished(() => void vi.useRealTimers())
}

/** Holds each compaction between its planning and its commit, until `open` is called. */
function gated(store: Store) {
  const gate = { held: 0, open: () => {} }
  const opened = new Promise<void>((resolve) => {
    gate.open = resolve
  })
  const atomically: Store['atomically'] = async (work) => {
    gate.held++
    await opened
    return store.atomically(work)
  }
  return { store: { ...store, atomically }, gate }
}

export function scannerSuite(newDatabase: NewDatabase): void {
  async function start() {
    const connect = await newDatabase()
    return { connect, ...(await runService(await connect())) }
  }

  /** `api` takes requests, and `node` alone compacts. */
  async function withGatedScanner(channels: number) {
    const connect = await newDatabase()
    const { store, gate } = gated(await connect())
    const idle = await connect()
    const none = { add: async () => {}, take: async () => undefined, close: async () => {} }
    const api = await runService({ ...idle, openQueue: async () => none })
    const node = await runService(store)
    onTestFinished(() => gate.open())
    for (let at = 0; at < channels; at++) await post(api.app, `c${at}`, longChat())
    await turn(api.admin, true)
    await until(() => expect(gate.held).toBeGreaterThanOrEqual(Math.min(2, channels)))
    const count = async () =>
      (await api.app.get('/channels')).body.channels.filter(({ fill }: { fill: number }) => fill < 0.7).length
    return { api, node, gate, count }
  }

  describe('the scanner', () => {
    it('is off by default, and then fires over the threshold only', async () => {
      const { app, admin, ticks, logged } = await start()
      expect(logged('scanner started')).toMatchObject([{ interval_seconds: 0.05, concurrency: 2 }])
      const { fill } = (await post(app, 'full', longChat())).body.channel
      const under = (await post(app, 'under', turns(11))).body.channel.fill
      expect([under < 0.7, under > 0.5, fill > 0.7]).toEqual([true, true, true])
      await ticks()
      expect(await summariesOf(app, 'full')).toEqual([])
      await turn(admin, true)
      await hasSummaries(app, 'full', 1)
      expect((await summariesOf(app, 'full'))[0].metadata).toMatchObject({ trigger: 'auto', utility_model: 'built-in' })
      expect((await app.get('/channels/full/context')).body.messages[0].content).toContain(RULE)
      await ticks()
      expect(await summariesOf(app, 'under')).toEqual([])
      await admin.put('/settings/auto_compaction_threshold', { value: 0.5 })
      await hasSummaries(app, 'under', 1)
    })

    it('counts from the last summary, and holds the cooldown across a restart', async () => {
      const first = await start()
      await turn(first.admin, true)
      await post(first.app, 'busy', longChat())
      await post(first.app, 'quiet', longChat())
      await Promise.all([hasSummaries(first.app, 'busy', 1), hasSummaries(first.app, 'quiet', 1)])
      expect((await post(first.app, 'busy', turns(14, 20))).body.channel.fill).toBeGreaterThan(0.7)
      await first.close()
      const { app, admin, ticks, logged } = await runService(await first.connect())
      passMinutes(25)
      await ticks()
      expect(logged('tick').filter(({ due }) => due !== 0)).toEqual([])
      expect(await summariesOf(app, 'busy')).toHaveLength(1)
      await admin.put('/settings/auto_compaction_cooldown_minutes', { value: 20 })
      await hasSummaries(app, 'busy', 2)
      await ticks()
      expect(logged('tick').at(-1)).toMatchObject({ enabled: true, due: 0 })
      expect(await summariesOf(app, 'quiet')).toHaveLength(1)
    })

    it('does not take back an undo, and leaves alone what opted out or is no channel', async () => {
      const { app, admin, store, ticks, logged } = await start()
      await app.put('/channels/out', { auto_compaction: false })
      await post(app, 'out', longChat())
      await store.create({ id: 'mine', format: 'openai-chat' })
      await store.append(
        'mine',
        longChat().map((message) => ({ message, entries: [] })),
      )
      await post(app, 'undone', longChat())
      await app.post('/channels/undone/compact')
      await app.post('/channels/undone/undo')
      await turn(admin, true)
      await ticks()
      expect(logged('tick').at(-1)).toMatchObject({ enabled: true, due: 0 })
      await admin.patch(`/conversations/${encodeURIComponent('channel/acme/out')}`, { auto_compaction: true })
      await hasSummaries(app, 'out', 1)
    })

    it('works on two at a time, and drops what is queued at the kill switch', async () => {
      const { api, node, gate, count } = await withGatedScanner(6)
      await node.ticks()
      expect(gate.held).toBe(2)
      await turn(api.admin, false)
      gate.open()
      await until(() => expect(node.logged('auto-compaction').length).toBeGreaterThanOrEqual(6))
      await node.ticks()
      expect(node.logged('tick').at(-1)).toMatchObject({ enabled: false, due: 0 })
      expect(await count()).toBe(2)
    })

    it('finishes running work on shutdown, and starts no more', async () => {
      const { node, gate, count } = await withGatedScanner(4)
      const closed = node.close()
      await until(() => expect(fetch(node.url)).rejects.toThrow())
      expect(node.logged('scanner stopped')).toEqual([])
      gate.open()
      await closed
      expect(await count()).toBe(2)
    })

    it('keeps a message that arrives during a compaction', async () => {
      const { api, gate } = await withGatedScanner(1)
      await post(api.app, 'c0', [user('Late')])
      gate.open()
      await hasSummaries(api.app, 'c0', 1)
      const { messages, summary_id } = (await api.app.get('/channels/c0/context')).body
      expect([summary_id, messages.at(-1)]).toEqual(['tk_summary_1', user('Late')])
    })

    it('keeps its summary when the last reply is regenerated', async () => {
      const { app, admin } = await start()
      const { ids } = (await post(app, 'a', longChat())).body
      await turn(admin, true)
      await hasSummaries(app, 'a', 1)
      const { channel } = (await post(app, 'a', [assistant('Again')], { parent_id: ids.at(-2) })).body
      expect(channel.fill).toBeLessThan(0.4)
    })

    it('ends under a low threshold', async () => {
      const { app, admin } = await start()
      await post(app, 'a', turns(5))
      await admin.put('/settings/auto_compaction', { value: { enabled: true, threshold_percent: 15 } })
      await hasSummaries(app, 'a', 1)
      expect((await app.get('/channels/a')).body.fill).toBeLessThan(0.15)
    })

    it('archives, and warns, where the rules outgrow half the window', async () => {
      const { app, admin, logged } = await start()
      const rule = (at: number) => [
        user(`Never rename the exported function handler${at} in billing.`),
        assistant('Understood.'),
      ]
      await post(app, 'a', Array.from({ length: 220 }, (_, at) => rule(at)).flat())
      await turn(admin, true)
      await hasSummaries(app, 'a', 1)
      expect((await summariesOf(app, 'a'))[0].receipt.archived.rules).toBeGreaterThan(0)
      const warning = expect.objectContaining({ level: 40, archived: expect.stringMatching(/^\d+ rules/) })
      await until(() => expect(logged('auto-compaction')).toContainEqual(warning))
    })

    it('backs off from channels that keep failing, which starve no other', async () => {
      const connect = await newDatabase()
      const store = await connect()
      const controls: Store['controls'] = async (id) => {
        if (id.endsWith('broken')) throw new Error(`A fault that quotes: ${RULE}`)
        return store.controls(id)
      }
      const { app, admin, ticks, logs } = await runService({ ...store, controls })
      await post(app, 'broken', [...longChat(), ...turns(9, 20)])
      for (const name of ['stuck', 'stuck2'])
        await post(app, name, [{ role: 'system', content: 'Be helpful and brief. '.repeat(900) }, ...turns(1)])
      await post(app, 'fine', longChat())
      await turn(admin, true)
      await hasSummaries(app, 'fine', 1)
      const hasFailed = (failures: number) =>
        until(async () => {
          const { channels } = (await app.get('/channels')).body
          expect(channels.map((each: { failures: number }) => each.failures)).toEqual([failures, 0, failures, failures])
        })
      for (const [minutes, failures] of [
        [0, 1],
        [6, 2],
        [6, 2],
        [6, 3],
      ] as const) {
        passMinutes(minutes)
        await ticks()
        await hasFailed(failures)
      }
      expect(logs).toContainEqual(expect.objectContaining({ conversation: 'channel/acme/broken', status: 'failed' }))
      const budget = expect.toSatisfy((tokens: number) => tokens > 4000)
      expect(logs).toContainEqual(expect.objectContaining({ conversation: 'channel/acme/stuck', budget }))
      expect(JSON.stringify(logs)).not.toContain('refund')
    })
  })
}
