import { afterAll, expect, it, onTestFinished } from 'vitest'
import { openStore } from '../../src/node.js'
import { startPostgres } from '../postgres/server.js'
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
