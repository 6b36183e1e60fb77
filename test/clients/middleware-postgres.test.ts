import { afterAll, expect, it, onTestFinished } from 'vitest'
import { openStore } from '../../src/node.js'
import { pin } from '../../src/service/steer.js'
import { openPostgresStore } from '../../src/store/open.js'
import { startPostgres } from '../postgres/server.js'
import { say, user } from '../support/histories/index.js'
import { keeping } from '../support/keeping.js'
import { startProvider } from '../support/provider-server/index.js'
import { AGENTS, type Setup } from './agents.js'

const { newDatabase, stop } = await startPostgres()
afterAll(stop)

it('keeps its cuts and recalls on PostgreSQL, with a new connection for each message', async () => {
  const [postgres, provider] = [await newDatabase(), await startProvider()]
  onTestFinished(() => provider.close())
  let cuts = 0
  const setup: Setup = { url: provider.url, api: 'anthropic', options: { window: 12_000, onCompaction: () => cuts++ } }
  const chat = AGENTS['ai 6'](setup)
  for (let turn = 0; turn < 20; turn++) {
    const call =
      turn < 19
        ? { name: 'read_file', input: { path: `part${turn}.ts` } }
        : { name: 'recall_conversation', input: { ref: 2 } }
    provider.enqueue({ thinking: 'I should look.', calls: [call] })
    setup.options.store = await openStore({ postgres })
    await chat(`Look at part ${turn}.`)
    await setup.options.store.close()
  }
  expect([cuts, provider.faults]).toEqual([1, []])
  expect(provider.requests.slice(1).filter((each) => !each.extendsPrevious)).toHaveLength(1)
  expect(provider.requests.at(-1)?.lastText).toContain('part0n39')
})

it('keeps look-alikes apart on PostgreSQL, and forgets in a fork', async () => {
  const { store, send } = await keeping(await openPostgresStore({ connectionString: await newDatabase() }))
  const opening = [user('Use tabs.')]
  const { id } = await send(opening)
  const next = (asked: string, before = opening) => [...before, say('Fine.'), user(asked)]
  const shared = next('I am Ada.')
  for (const script of [shared, next('Left.', shared), next('Right.', shared)]) await send(script)
  await pin(store, id, 'The account is 4417.')
  const fork = await send(next('Further left.', next('Left.', shared)))
  const other = await send(opening)
  expect([await store.forksOf(id), await store.controls(other.id)]).toEqual([[fork.id], []])
  await store.forgetEntry(id, 1)
  const found = await store.search('tabs', { offset: 0, limit: 9 })
  expect(found.map(({ conversationId }) => conversationId)).toEqual([other.id])
})
