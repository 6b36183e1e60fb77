import { describe, expect, it, onTestFinished } from 'vitest'
import type { CompactionEvent, Report } from '../../src/ai-sdk.js'
import { listing } from '../support/histories/index.js'
import { type Api, type ProviderOptions, startProvider } from '../support/provider-server/index.js'
import { AGENTS } from './agents.js'

const RULE = 'Never rename the public exports.'
const TURNS = 300
const WINDOW = 32_000

async function provide(options: ProviderOptions) {
  const provider = await startProvider(options)
  onTestFinished(() => provider.close())
  return provider
}

describe.each(Object.entries(AGENTS))('%s', (name, agent) => {
  it.each<[Api, boolean]>([
    ['anthropic', name !== 'ai 6'],
    ['openai-responses', name === 'ai 6'],
    ['openai-chat', name === 'langchain'],
  ])(`runs ${TURNS} turns of tools on %s (streaming: %s)`, async (api, stream) => {
    // The model thinks at every step, and hands back to the user at every fiftieth.
    const provider = await provide({
      window: WINDOW,
      script: ({ index }) => ({
        thinking: `Step ${index} needs another file.`,
        ...(index % 50 === 49
          ? { text: `I have read up to part ${index}.` }
          : { calls: [{ name: 'read_file', input: { path: `src/part${index}.ts` } }] }),
      }),
    })
    const compactedAt: number[] = []
    let report: Report | undefined
    const options = {
      window: WINDOW,
      scope: `${name} ${api}`,
      onCompaction: () => compactedAt.push(provider.requests.length),
      onSavings: (latest: Report) => (report = latest),
    }
    const chat = agent({ url: provider.url, api, stream, options })
    await chat(`${RULE} Read every part of the parser.`)
    while (provider.requests.length < TURNS) await chat('Go on with the next parts.')

    const { requests, faults } = provider
    expect(faults).toEqual([])
    expect(requests.map(({ status }) => status)).toEqual(Array(TURNS).fill(200))
    expect(requests.at(-1)?.text).toContain(RULE)
    expect(requests.slice(1).flatMap((each) => (each.extendsPrevious ? [] : each.index))).toEqual(compactedAt)
    expect(compactedAt.length).toBeGreaterThan(5)
    expect(compactedAt.length).toBeLessThan(16)
    expect(report?.total.tokens).toBeGreaterThan(10_000_000)
    if (api === 'anthropic') {
      const thought = requests.filter(({ index, text }) => text.includes(`Step ${index - 1} needs`))
      expect(thought).toHaveLength(TURNS - 1 - compactedAt.length)
    }
  })
})

it('holds a chat that adds rules through 200 compactions', async () => {
  const window = 4000
  const provider = await provide({ window, record: false })
  let sent = ''
  provider.options.script = ({ index, text }) => {
    sent = text
    return `Noted. The module now reads:\n${listing(index, 25)}`
  }
  const events: Pick<CompactionEvent, 'status' | 'reason' | 'receipt'>[] = []
  const onCompaction = ({ status, reason, receipt }: CompactionEvent) => events.push({ status, reason, receipt })
  const chat = AGENTS['ai 6']({ url: provider.url, api: 'anthropic', options: { window, onCompaction } })
  const ruleOf = (turn: number) => `Never rename the exported function handler${turn} in the billing module.`
  await chat('Keep this verbatim: the account is 4417')
  for (let turn = 0; events.length < 200; turn++) {
    await chat(`${ruleOf(turn)} Show me module ${turn}.`)
    expect(sent).toContain('the account is 4417')
    for (let recent = Math.max(0, turn - 20); recent <= turn; recent++) expect(sent).toContain(ruleOf(recent))
  }
  expect(provider.faults).toEqual([])
  expect(new Set(events.map(({ status, reason }) => `${status} ${reason}`))).toEqual(new Set(['compacted trigger']))
  expect(events.at(-1)?.receipt.archived?.rules).toBeGreaterThan(100)
  expect(sent).toMatch(/Archived \([\d,]+ rules/)
})
