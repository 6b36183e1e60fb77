import { createAnthropic } from '@ai-sdk/anthropic'
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest'
import { say, user } from '../support/histories/index.js'
import { type Provider, type Reply, startProvider } from '../support/provider-server/index.js'
import { CAUSE, CHECKOUT, edits, SECRET, stored } from './checkout.js'

const KEY = 'test-key-0123456789'
const PATHS = [
  { api: 'anthropic', name: 'anthropic/claude-opus-5-5', header: ['x-api-key', KEY], dollars: 0.0202 },
  { api: 'openai-responses', name: 'openai/gpt-5.5', header: ['authorization', `Bearer ${KEY}`], dollars: 0.029 },
  { api: 'openai-chat', name: 'compatible/qwen3:8b', header: ['authorization', `Bearer ${KEY}`], dollars: undefined },
] as const
/** The conversation is short, so only a cap this high lets the observer run by itself. */
const costCap = 100

let provider: Provider

beforeEach(async () => {
  provider = await startProvider({ script: () => edits(CAUSE) })
  for (const name of ['ANTHROPIC_API_KEY', 'OPENAI_API_KEY', 'THREADKEEP_OBSERVER_KEY']) vi.stubEnv(name, KEY)
})
afterEach(async () => {
  vi.unstubAllEnvs()
  await provider.close()
})

const LONG = [
  ...CHECKOUT,
  ...Array.from({ length: 12 }, (_, index) =>
    say(`Step ${index}: ${'the queue drains one order at a time. '.repeat(70)}`),
  ),
]

describe.each(PATHS)('$name', ({ api, name, header, dollars }) => {
  const model = () => `${name}@${provider.url}/v1`

  it('puts a note in the briefing, and meters what the provider reports', async () => {
    const shop = await stored()
    provider.enqueue({ thinking: 'Let me see.', text: edits(CAUSE), usage: { input: 3000, cached: 1000, output: 600 } })
    expect(await shop.observe({ model: model(), isByHand: true })).toEqual({ passes: 1, notices: [] })
    expect((await shop.compact()).text).toContain(`[6] Note (finding): ${CAUSE.text}`)
    expect(provider.faults).toEqual([])
    const [request, ...others] = provider.requests
    expect([request?.api, request?.headers[header[0]], others]).toEqual([api, header[1], []])
    expect(request?.raw.toString()).not.toMatch(new RegExp(`${SECRET}|delete the backups|export const part`))
    const { spending } = (await shop.status()).cost
    expect(spending).toMatchObject([{ calls: 1, cacheRead: 1000, output: 600 }])
    expect((spending[0]?.input ?? 0) + (spending[0]?.cacheWrite ?? 0)).toBe(2000)
    const priced = (await shop.status()).cost.dollars
    if (dollars === undefined) expect(priced).toBeUndefined()
    else expect(priced).toBeCloseTo(dollars, 2)
  })

  it('reads a long log in parts that fit a window of 4,096 tokens', async () => {
    const shop = await stored(LONG)
    provider.options.window = 4096
    expect((await shop.observe({ model: model(), isByHand: true })).notices).toEqual([])
    const { readTo, lastRef } = await shop.status()
    expect(readTo).toBe(lastRef)
    expect(provider.faults.length).toBeGreaterThan(0)
    expect(provider.faults.filter((fault) => !fault.includes('window'))).toEqual([])
    expect(provider.requests.slice(3).map(({ status }) => status)).not.toContain(400)
  })

  const never = new Promise(() => {})
  const FAILURES: [what: string, reply: Reply, attempts: number, says: RegExp][] = [
    ['a timeout', { hold: never }, 2, /did not reply in time/],
    [
      'a 401',
      { error: { status: 401, message: `Incorrect API key provided: ${KEY}` } },
      1,
      /key or login \(HTTP 401\)/,
    ],
    ['a 404', { error: { status: 404, message: 'no such model' } }, 1, /refused the request \(no such model\)/],
    ['a 429', { error: { status: 429 }, headers: { 'retry-after': '0' } }, 3, /rate-limited/],
    ['a 529', { error: { status: 529 } }, 3, /unavailable/],
    ['a broken connection', { text: edits(CAUSE), cutOff: true }, 3, /unavailable/],
    ['an overflow', { overflow: true }, 4, /too small a context window/],
    ['an empty reply', { text: ' ' }, 2, /empty reply/],
    ['a reply that is cut off', { text: edits(CAUSE), stop: 'length' }, 2, /cut off/],
    ['a malformed reply', { text: 'Here are my notes: the retries are at fault.' }, 2, /JSON/],
  ]

  it.each(FAILURES)('changes nothing after %s, and reports it once', async (_, reply, attempts, says) => {
    provider.options.script = () => reply
    const shop = await stored(LONG)
    const before = await shop.compact()
    const options = { model: model(), costCap, timeout: reply.hold ? 4 : 60 }
    const first = await shop.observe(options)
    expect(first).toEqual({ passes: 0, notices: [expect.stringMatching(says)] })
    expect(await shop.compact()).toEqual(before)
    await shop.append([user('Go on.')])
    expect(await shop.observe(options)).toEqual({ passes: 0, notices: [] })
    expect(provider.requests).toHaveLength(attempts)
    expect(await shop.store.observations(shop.id)).toEqual([])
    expect(JSON.stringify([first, await shop.status()])).not.toContain(KEY)
  })

  it('gets over a passing failure without a word', async () => {
    const shop = await stored(LONG)
    provider.enqueue({ error: { status: 429 }, headers: { 'retry-after': '0' } })
    expect(await shop.observe({ model: model(), costCap })).toEqual({ passes: 1, notices: [] })
    expect((await shop.status()).failures).toEqual([])
  })
})

it('asks Anthropic to cache its instructions, and OpenAI to store nothing', async () => {
  for (const name of ['anthropic', 'openai'])
    await (await stored()).observe({ model: `${name}@${provider.url}/v1`, isByHand: true })
  expect(provider.requests.map(({ body }) => body)).toMatchObject([
    { model: 'claude-fable-5-1', system: [{ cache_control: { type: 'ephemeral' } }] },
    { model: 'gpt-6-astra', store: false },
  ])
})

it('takes any AI SDK model', async () => {
  const shop = await stored()
  const model = createAnthropic({ baseURL: `${provider.url}/v1`, apiKey: 'own-key' })('claude-haiku-4-5')
  await shop.observe({ model, isByHand: true })
  expect(provider.requests[0]?.headers['x-api-key']).toBe('own-key')
  expect((await shop.compact()).text).toContain(CAUSE.text)
})

it("sends a local server no provider's key, and a provider nothing without its key", async () => {
  vi.stubEnv('THREADKEEP_OBSERVER_KEY', undefined)
  await (await stored()).observe({ model: `compatible/llama3@${provider.url}/v1`, isByHand: true })
  expect(provider.requests.map(({ headers }) => headers.authorization)).toEqual([undefined])
  vi.stubEnv('OPENAI_API_KEY', undefined)
  const { notices } = await (await stored()).observe({ model: `openai@${provider.url}/v1`, isByHand: true })
  expect(notices).toEqual([expect.stringContaining('OPENAI_API_KEY is not set')])
  expect(provider.requests).toHaveLength(1)
})

it('takes nothing from a server that drops half of a long prompt in silence, as Ollama does', async () => {
  provider.options.script = ({ tokens }) =>
    tokens > 4096
      ? { text: edits({ ...CAUSE, text: 'Gateway retries, half read.' }), usage: { input: 2050, cached: 0 } }
      : edits(CAUSE)
  const shop = await stored(LONG)
  await shop.observe({ model: `compatible/llama3@${provider.url}/v1`, isByHand: true })
  const { text } = await shop.compact()
  expect(text).toContain(CAUSE.text)
  expect(text).not.toContain('half read')
})
