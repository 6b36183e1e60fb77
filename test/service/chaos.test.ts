import { setTimeout as sleep } from 'node:timers/promises'
import { afterAll, expect, it, onTestFinished, vi } from 'vitest'
import { queryAt, startPostgres } from '../postgres/server.js'
import { scratchFolder } from '../support/command.js'
import { assistant, RULE, turns, user } from '../support/service/chat.js'
import { clientOf } from '../support/service/client.js'
import { inParallel } from '../support/service/in-parallel.js'
import { type NodeProcess, startNode } from '../support/service/node-process.js'

const postgres = await startPostgres()
afterAll(postgres.stop)

const CHANNELS = 10_000
const DUE = 2000
const MOST_LATE_MESSAGES = 20_000
const FLAGS = ['--scan-interval', '2s', '--channel-window', '1200', '--rate-limit', '10000000']

const isDue = (channel: number) => channel % (CHANNELS / DUE) === 0
const opening = (channel: number) =>
  isDue(channel) ? [user(RULE), assistant('Understood.'), ...turns(4)] : [user('Hello')]
const eventually = (condition: () => unknown) => vi.waitFor(condition, { timeout: 600_000, interval: 250 })

it('gives each due channel one summary and loses no message, though a node dies and the database crashes', async () => {
  const url = await postgres.newDatabase()
  const count = async (from: string) => Number((await queryAt(url, `select count(*) from ${from}`))[0].count)
  async function node(): Promise<NodeProcess> {
    const started = await startNode(scratchFolder(), FLAGS, { THREADKEEP_DATABASE_URL: url })
    onTestFinished(async () => void (await started.stop('SIGKILL')))
    return started
  }
  const [doomed, second, third] = await Promise.all([node(), node(), node()])
  const { token } = (await doomed.admin.post('/keys', { tenant: 'acme' })).body
  const apps = [doomed, second, third].map((each) => clientOf(`${each.url}/api/v1`, token))
  const app = clientOf(`${third.url}/api/v1`, token)

  const acknowledged = new Map<string, string[]>()
  const failures: unknown[] = []
  /** As a client behind a load balancer would: the same request to the next node, until one acknowledges it. */
  async function append(channel: number, messages: unknown[], ids: string[]): Promise<void> {
    for (let attempt = 0; attempt < 3000; attempt++) {
      const reply = await apps[(channel + attempt) % 3]
        ?.post(`/channels/c${channel}/messages`, { messages, ids })
        .catch(() => {})
      if (reply && reply.status < 300)
        return void acknowledged.set(`c${channel}`, [...(acknowledged.get(`c${channel}`) ?? []), ...ids])
      failures.push(reply?.status ?? 'no answer')
      await sleep(50)
    }
    throw new Error(`No node took a message for c${channel}.`)
  }
  await inParallel(CHANNELS, 12, (channel) => {
    const messages = opening(channel)
    return append(
      channel,
      messages,
      messages.map((_, at) => `m${at}`),
    )
  })
  expect(await count('channels where fill >= 0.7')).toBe(DUE)

  let isWriting = true
  // A stride that shares no factor with the count visits every channel, due or not.
  const writing = inParallel(MOST_LATE_MESSAGES, 3, async (index) => {
    if (isWriting) await append((index * 7919) % CHANNELS, [user(`Late ${index}`)], [`late${index}`])
  })
  onTestFinished(() => {
    isWriting = false
  })
  await second.admin.put('/settings/auto_compaction_enabled', { value: true })
  const summaries = (least: number) =>
    eventually(async () => expect(await count('compactions')).toBeGreaterThanOrEqual(least))

  await summaries(DUE * 0.2)
  await eventually(() => expect(doomed.logged.join()).toContain('"compacted"'))
  await doomed.stop('SIGKILL')
  await summaries(DUE * 0.4)
  postgres.crash()
  await eventually(async () => expect((await fetch(`${second.url}/health`)).status).toBe(503))
  await eventually(() => expect(failures).toContain(503))
  postgres.start()
  expect(await count('compactions')).toBeLessThan(DUE)
  await summaries(DUE)
  isWriting = false
  await writing

  await eventually(async () => expect(await count("threadkeep_jobs.job where state = 'created'")).toBe(0))
  const summarized = await queryAt(url, 'select name from compactions join channels using (conversation)')
  const due = Array.from({ length: CHANNELS }, (_, channel) => channel).filter(isDue)
  expect(summarized.map(({ name }) => name).sort()).toEqual(due.map((channel) => `c${channel}`).sort())
  const live =
    'select name, json_agg(key::json) as ids from records join channels using (conversation) where live = 1 group by name'
  const stored = new Map((await queryAt(url, live)).map(({ name, ids }) => [name, ids.sort()]))
  expect([...acknowledged].filter(([name, ids]) => String(ids.sort()) !== String(stored.get(name)))).toEqual([])
  expect(new Set(failures)).toEqual(new Set([503, 'no answer']))
  await inParallel(DUE, 8, async (index) => {
    const text = JSON.stringify((await app.get(`/channels/c${due[index]}/context`)).body.messages)
    const last = acknowledged.get(`c${due[index]}`)?.filter((id) => id.startsWith('late')) ?? []
    expect(text).toContain(RULE)
    if (last.length === 1) expect(text).toContain(`Late ${last[0]?.slice('late'.length)}`)
  })

  const events = await app.events()
  await eventually(async () => {
    await clientOf(`${second.url}/api/v1`, token).put('/channels/after', {})
    expect(events.seen).toContainEqual({ type: 'updated', channel: 'after' })
  })
  expect([await second.stop(), await third.stop()]).toEqual([0, 0])
  for (const { logged } of [second, third]) expect(logged.join()).toContain('"compacted"')
  console.log(`${await count('records')} messages kept; ${failures.length} requests failed and were sent again.`)
}, 1_200_000)
