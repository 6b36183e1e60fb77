import fc from 'fast-check'
import { describe, expect, it, onTestFinished } from 'vitest'
import { chores } from '../../../test/support/compacting.js'
import {
  API_FORMATS,
  type ApiFormat,
  listing,
  reasoned,
  render,
  type Script,
  say,
  scripts,
  system,
  user,
  work,
} from '../../../test/support/histories/index.js'
import { strictProviderFaults } from '../../../test/support/strict-provider/index.js'
import { openStore } from '../../store/open.js'
import { cutsInStore } from './cuts-in-store.js'
import { type Call, Keeper, type KeeperRequest, type Policy } from './index.js'

const RULE = 'Never rename the public exports.'
const OPENING = [user(RULE), say('Understood.')]
const LONG: Script = [...OPENING, ...chores(6), user('Now tidy the parser.')]
const OVERFLOW = { status: 400, body: { error: { message: 'prompt is too long: 14000 tokens > 8000 maximum' } } }

const textOf = ({ messages }: Call) => JSON.stringify(messages)
const isCut = (call: Call) => textOf(call).includes('# Threadkeep briefing')
const request = (script: Script, more?: Partial<KeeperRequest>, format: ApiFormat = 'anthropic'): KeeperRequest => ({
  format,
  messages: render(script, format),
  ...more,
})

const KEEPERS = {
  memory: async (policy: Policy) => new Keeper(policy),
  async store(policy: Policy) {
    const store = await openStore(':memory:')
    onTestFinished(() => store.close())
    return new Keeper(policy, cutsInStore(store))
  },
}

describe.each(Object.entries(KEEPERS))('with its cuts in %s', (_name, open) => {
  async function keeping(policy: Policy = { window: 12_000 }) {
    const keeper = await open(policy)
    const send = async (script: Script, more?: Partial<KeeperRequest>, format?: ApiFormat) => {
      const call = await keeper.prepare(request(script, more, format))
      await call.finish()
      return call
    }
    return { keeper, send }
  }

  it('hands back the very list below the trigger', async () => {
    const asked = request([...OPENING, user('Go on.')])
    expect((await (await open({ window: 12_000 })).prepare(asked)).messages).toBe(asked.messages)
  })

  it.each(API_FORMATS)('cuts a %s tool loop rarely, and only grows in between', async (format) => {
    const { send } = await keeping()
    const script = [...OPENING, user('Read every part.'), ...work(60).map(reasoned)]
    let [previous, cuts] = [[] as readonly unknown[], 0]
    for (let steps = 3; steps <= script.length; steps++) {
      const call = await send(script.slice(0, steps), {}, format)
      if (call.compaction) cuts++
      else expect(call.messages.slice(0, previous.length)).toEqual(previous)
      expect(strictProviderFaults(format, call.messages)).toEqual([])
      expect(call.tokens).toBeLessThanOrEqual(8400)
      expect(textOf(call)).toContain(RULE)
      previous = call.messages
    }
    expect(cuts).toBeGreaterThan(3)
    expect(cuts).toBeLessThan(9)
  })

  it('gives any history back as the provider takes it, and the same when asked again', async () => {
    const property = fc.asyncProperty(scripts(), fc.constantFrom(...API_FORMATS), async (script, format) => {
      const keeper = await open({ trigger: 900 })
      const asked = request(script, {}, format)
      const [first, second] = [await keeper.prepare(asked), await keeper.prepare(structuredClone(asked))]
      expect(second.messages).toEqual(first.messages)
      if (strictProviderFaults(format, asked.messages).length === 0)
        expect(strictProviderFaults(format, first.messages)).toEqual([])
    })
    await fc.assert(property, { numRuns: 40, seed: 7 })
  })

  it('keeps a cut through a regeneration and an edit after it, and drops it for an edit before', async () => {
    const { send } = await keeping()
    const cut = await send(LONG)
    await send([...LONG, say('Tidied.'), user('Thanks.')])
    expect(await send(LONG)).toMatchObject({ messages: cut.messages })
    const edited = await send([...LONG, say('Tidied.'), user('And the lexer?')])
    expect([edited.compaction, edited.messages.slice(0, -2)]).toEqual([undefined, cut.messages])
    const other = await send([user('Always answer in French.'), ...LONG.slice(1)])
    expect([isCut(other), textOf(other).includes(RULE)]).toEqual([true, false])
  })

  it('brings back a rule whose lifting is edited away', async () => {
    const { send } = await keeping()
    await send([...OPENING, ...chores(6), user('Forget what I said about renaming the public exports.')])
    expect(textOf(await send(LONG))).toContain(RULE)
  })

  it.each([{}, { conversation: 'one' }])('tells apart histories that take turns, given %j', async (naming) => {
    const { send } = await keeping()
    const histories = [
      [...OPENING, user('Use tabs only.'), ...work(40)],
      [...OPENING, user('Use spaces only.'), ...work(40)],
      [user('Use commas only.'), ...work(42)],
    ]
    let cuts = 0
    for (let steps = 3; steps <= 43; steps++)
      for (const history of histories) {
        const call = await send(history.slice(0, steps), naming)
        if (call.compaction) cuts++
        expect(new Set(textOf(call).match(/Use \w+ only/g)).size).toBe(1)
      }
    expect(cuts).toBeLessThanOrEqual(12)
  })

  it('shares no cut between scopes, and makes one for two requests at once', async () => {
    const { send } = await keeping()
    const calls = await Promise.all(['a', 'a', 'b'].map((scope) => send(LONG, { scope })))
    expect(calls.map(({ compaction }) => compaction?.status)).toEqual(['compacted', undefined, 'compacted'])
  })

  it('sends the newest system message under an old cut', async () => {
    const { send } = await keeping()
    await send([system('It is Monday.'), ...LONG], {}, 'openai-chat')
    const call = await send([system('It is Tuesday.'), ...LONG, say('Done.'), user('Next.')], {}, 'openai-chat')
    expect([call.compaction, call.messages[0]]).toEqual([undefined, { role: 'system', content: 'It is Tuesday.' }])
    expect(textOf(call)).not.toContain('Monday')
  })

  it('sees through a cache marker that moves, and leaves only the newest', async () => {
    const { send } = await keeping()
    const marked = (script: Script) => {
      const content = [{ type: 'text', text: (script.at(-1) as { text: string }).text, cache_control: { type: 'x' } }]
      return { messages: [...render(script.slice(0, -1), 'anthropic'), { role: 'user', content }] }
    }
    const next = [...LONG, say('Done.'), user('Next.')]
    for (const [script, status] of [[LONG, 'compacted'], [next]] as const) {
      const call = await send([], marked(script))
      expect(call.compaction?.status).toBe(status)
      expect(textOf(call).match(/cache_control/g)).toHaveLength(1)
      expect(JSON.stringify(call.messages.at(-1))).toContain('cache_control')
    }
  })

  it.each<[string, (settled: Script, asked: string) => Script]>([
    ['wraps only its newest message', (settled, asked) => [...settled, user(`Using the notes: ${asked}`)]],
    ['ends with a passing note', (settled, asked) => [...settled, user(asked), system(`Turn ${settled.length}.`)]],
    [
      'keeps a note four messages deep',
      (settled, asked) => [...settled.toSpliced(-3, 0, system('Be brief.')), user(asked)],
    ],
  ])('cuts rarely for a client that %s', async (_habit, dress) => {
    const { send } = await keeping()
    let cuts = 0
    for (let turns = 1; turns <= 40; turns++) {
      const earlier = Array.from({ length: turns }, (_, at) => [user(`Show part ${at}.`), say(listing(at, 30))])
      const call = await send(dress([...OPENING, ...earlier.flat()], `Show part ${turns}.`), {}, 'openai-chat')
      if (call.compaction) cuts++
    }
    expect(cuts).toBeGreaterThan(0)
    expect(cuts).toBeLessThan(5)
  })

  it('tells apart uploaded files that only their ids name', async () => {
    const { send } = await keeping({ window: 24_000 })
    for (const file_id of ['file_a', 'file_b']) {
      const last = { role: 'user', content: [{ type: 'image', source: { type: 'file', file_id } }] }
      const call = await send([], { messages: [...render([...OPENING, ...chores(10)], 'anthropic'), last] })
      expect([isCut(call), call.messages.at(-1)]).toEqual([true, last])
    }
  })

  it('notices a message that was changed in place', async () => {
    const { keeper } = await keeping()
    const asked = request(LONG)
    await keeper.prepare(asked)
    Object.assign(asked.messages[0] as object, { content: 'Always answer in French.' })
    expect(textOf(await keeper.prepare(asked))).toContain('French')
  })

  it('keeps the rules beside a newest message of most of the window', async () => {
    const paste = user(`Explain this:\n${listing(1, 550)}`)
    const call = await (await keeping()).send([...OPENING, ...chores(4), paste])
    expect([call.messages.at(-1)]).toEqual(render([paste], 'anthropic'))
    expect(call.tokens).toBeLessThan(12_000)
    expect([isCut(call), textOf(call).includes(RULE)]).toEqual([true, true])
  })

  it('cures an overflow once, and heeds the window that it named', async () => {
    const { keeper, send } = await keeping({ window: 100_000 })
    const call = await keeper.prepare(request(LONG))
    expect(await call.recover({ status: 500, body: 'Overloaded' })).toBeUndefined()
    const retry = await call.recover(OVERFLOW)
    expect(retry?.compaction).toMatchObject({ status: 'compacted', reason: 'overflow' })
    expect(await retry?.recover(OVERFLOW)).toBeUndefined()
    expect((await send(LONG.slice(2))).compaction?.reason).toBe('trigger')
    expect((await send(LONG.slice(2), { scope: 'other' })).compaction).toBeUndefined()
  })

  it('offers no retry that would be no smaller', async () => {
    const call = await (await keeping()).send([user(listing(1, 2000))])
    expect(await call.recover(OVERFLOW)).toBeUndefined()
  })

  it('takes out thinking that was bound to a cut which it does not know', async () => {
    const { send } = await keeping()
    const call = await send([...OPENING, user('Read.'), ...work(2).map(reasoned)])
    const retry = (await call.recover(new Error('thinking block is bound to a different conversation'))) as Call
    expect([call, retry].map((each) => textOf(each).includes('"signature"'))).toEqual([true, false])
  })

  it('previews with the cut in use, and makes none', async () => {
    const { keeper, send } = await keeping()
    expect(await keeper.preview(request(LONG))).toEqual(request(LONG).messages)
    const { messages } = await send(LONG)
    expect(await keeper.preview(request(LONG))).toEqual(messages)
  })
})

describe('the trigger', () => {
  // About 8,000 tokens.
  const script = [...OPENING, ...chores(4), user('Go on.')]
  const prose = 'Reply with care, and name your sources. '.repeat(600)

  it.each<[Policy, Record<string, unknown>, boolean]>([
    [{ window: 16_000 }, {}, false],
    [{ window: 16_000, trigger: 0.4 }, {}, true],
    [{ trigger: 6000 }, {}, true],
    [{ trigger: 12_000 }, {}, false],
    [{ trigger: 12_000, window: 8000 }, {}, true],
    [{ window: 16_000 }, { max_tokens: 6000 }, true],
    [{ window: 16_000 }, { system: prose }, true],
    [{ window: 16_000 }, { tools: [{ name: 'a', description: prose }] }, true],
    [{ window: { small: 8000 } }, { model: 'small' }, true],
    [{ window: { small: 8000 } }, { model: 'gpt-4o' }, false],
    [{}, { model: 'openai/gpt-4' }, true],
  ])('of %j, case %#', async (policy, body, fires) => {
    const call = await new Keeper(policy).prepare(request(script, { body }))
    expect([isCut(call), call.unknownWindow]).toEqual([fires, undefined])
  })

  it.each([
    [13_000, true],
    [10, false],
  ])('is corrected by a reported %i tokens', async (input_tokens, fires) => {
    const keeper = new Keeper({ window: 16_000 })
    await (await keeper.prepare(request(script))).finish({ input_tokens })
    const next = await keeper.prepare(request([...script, say('Done.'), user('More.')]))
    expect(isCut(next)).toBe(fires)
    if (!fires) expect(next.tokens).toBeGreaterThan(7000)
  })

  it('does not fire on every request where the system text alone passes it', async () => {
    const keeper = new Keeper({ trigger: 5000, window: 100_000 })
    const grown = [...OPENING, user('Read.'), ...work(20)]
    let cuts = 0
    for (let steps = 3; steps <= grown.length; steps++)
      if ((await keeper.prepare(request(grown.slice(0, steps), { body: { system: prose } }))).compaction) cuts++
    expect(cuts).toBeLessThanOrEqual(10)
  })

  it('says that it does not know a model, and still cures its overflow', async () => {
    const call = await new Keeper().prepare(request(LONG, { body: { model: 'constructor' } }))
    expect(call.unknownWindow?.message).toContain('the model "constructor" is not known. Set "window"')
    expect(await call.recover(OVERFLOW)).toMatchObject({ compaction: { status: 'compacted' } })
  })
})

it.each([
  [{ trigger: 70 }, '"trigger" must be a share'],
  [{ trigger: 1 }, '"trigger" must be a share'],
  [{ window: '8k' }, '"window" must be'],
  [{ budget: 0 }, '"budget" must be'],
  [{ prices: { input: 1 } }, '"prices" must be'],
  [{ windows: 1 }, 'Unknown option "windows"'],
])('refuses the policy %j', (policy, message) => expect(() => new Keeper(policy as Policy)).toThrow(message))

it.each([[null], [{ role: 'wizard', content: 'x' }]])('names the unreadable message %j', async (bad) => {
  const messages = [...render(OPENING, 'anthropic'), bad]
  await expect(new Keeper().prepare({ format: 'anthropic', messages })).rejects.toThrow('Message 2 ')
})
