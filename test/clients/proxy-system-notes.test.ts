import { describe, expect, test } from 'vitest'
import { listing } from '../support/histories/index.js'
import { PATHS, proxied, RULE } from '../support/proxied.js'

const TURNS = 300
const WINDOW = 10_000
const note = (turn: number) => ({
  role: 'system',
  content: `It is turn ${turn}. The queue has ${turn * 7} orders, and the oldest has waited for ${turn * 3} minutes.`,
})

describe.each(['openai-chat', 'openai-responses'] as const)('%s', (api) => {
  /** A chat where `dress` gives the messages to keep, and those to send on this turn only. */
  async function converse(turns: number, dress: (turn: number) => { kept?: object[]; passing?: object[] }) {
    const { provider, store, send } = await proxied({ policy: { window: WINDOW } }, { window: WINDOW })
    const history: object[] = []
    const statuses: unknown[] = []
    for (let turn = 0; turn < turns; turn++) {
      const { kept = [], passing = [] } = dress(turn)
      history.push(...kept, { role: 'user', content: turn === 0 ? RULE : `Show me part ${turn}.` })
      const body = { model: 'small', [api === 'openai-chat' ? 'messages' : 'input']: [...history, ...passing] }
      statuses.push((await send(PATHS[api], { body: JSON.stringify(body) })).did)
      history.push({ role: 'assistant', content: listing(turn, 8) })
    }
    const { requests, faults } = provider
    expect(faults).toEqual([])
    expect(requests.map(({ status }) => status)).toEqual(Array(turns).fill(200))
    expect(requests.at(-1)?.text).toContain(RULE)
    expect(statuses).not.toContain('refused')
    const cuts = statuses.flatMap((status, turn) => (status === 'compacted' ? turn : []))
    return { requests, cuts, conversations: (await store.list()).length }
  }

  test('a system note that is sent once is not sent again, even where it came with a compaction', async () => {
    const [first = 0] = (await converse(60, () => ({}))).cuts
    expect(first).toBeGreaterThan(0)
    for (const at of [5, first]) {
      const { requests, cuts, conversations } = await converse(60, (turn) => ({
        passing: turn === at ? [note(at)] : [],
      }))
      expect(requests.filter(({ text }) => text.includes('It is turn')).map(({ index }) => index)).toEqual([at])
      expect([cuts, conversations]).toEqual([[first], 1])
    }
  })

  test.each(['kept', 'passing'])(`a new system message on each of ${TURNS} turns (%s) is always sent`, async (how) => {
    const { requests, cuts, conversations } = await converse(TURNS, (turn) => ({ [how]: [note(turn)] }))
    for (const { index, text } of requests) expect(text).toContain(note(index).content)
    expect(cuts.length).toBeGreaterThan(5)
    expect(cuts.length).toBeLessThan(25)
    expect(conversations).toBeLessThanOrEqual(2)
  })
})
