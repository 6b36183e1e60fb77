import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { chores } from '../../../test/support/compacting.js'
import { listing, render, type Script, say, system, user } from '../../../test/support/histories/index.js'
import { keeping } from '../../../test/support/keeping.js'
import { pin } from '../steer.js'
import type { StoredHistory } from './index.js'
import { recallAt } from './recall-at.js'

const GREETING = [user('Start.'), say('Welcome to the shop. How can I help?')]
const examples = (count: number) => Array.from({ length: count }, (_, at) => [user(`Case ${at}?`), say('No.')]).flat()
const long = (asked: string) => [say(listing(1, 700)), user(asked)]

describe.each<[string, Script]>([
  ['no opening', []],
  ['a greeting', GREETING],
  ['twenty examples', examples(20)],
  ['a template that is itself compacted', [...GREETING, ...chores(6)]],
])('two people without names, after %s', (_name, opening) => {
  it.each([
    ['say different things', 'I am Ada.', 'I am Bo.'],
    ['say the same', 'Hi.', 'Hi.'],
  ])('%s, and share no conversation, pin or recall', async (_case, hers, his) => {
    const { store, keeper, send } = await keeping()
    const ada = [...opening, user(hers)]
    const { id } = await send(ada)
    const { afterRef } = await pin(store, id, 'The account is 4417.')

    const bo = [...opening, user(his)]
    for (const script of [bo, [...bo, ...long('Where is my parcel?')]]) {
      const call = await send(script)
      expect(call.id).not.toBe(id)
      expect(JSON.stringify(call.messages)).not.toContain('4417')
      const asking = await keeper.prepare({ format: 'anthropic', messages: render(script, 'anthropic') })
      expect(await recallAt(store, (await asking.save()) as StoredHistory, { ref: afterRef })).not.toContain('4417')
    }
    if (hers !== his) expect(JSON.stringify((await send([...ada, ...long('And now?')])).messages)).toContain('4417')
  })
})

it("gives a look-alike no cut that holds another's pin", async () => {
  const { store, send } = await keeping()
  const template = [...GREETING, ...chores(6), user('Hi.')]
  await pin(store, (await send(template)).id, 'The account is 4417.')
  const hers = await send([...template, say('Hello.'), user('I am Ada.')])
  await send(template)
  const his = await send([...template, say('Hello.'), user('I am Ada.')])
  expect([hers, his].map(({ messages }) => JSON.stringify(messages).includes('4417'))).toEqual([true, false])
})

it('lets no pin pass between people who press the same buttons, in any order', async () => {
  const { store, send } = await keeping()
  let runs = 0
  const move = fc.record({
    who: fc.nat(2),
    act: fc.constantFrom('go on', 'go on', 'go on', 'edit', 'regenerate'),
    button: fc.constantFrom('Yes.', 'Yes.', 'No.'),
    pins: fc.boolean(),
  })
  const property = fc.asyncProperty(fc.array(move, { minLength: 12, maxLength: 24 }), async (moves) => {
    const scope = `run ${runs++}`
    const histories: Script[] = []
    for (const { who, act, button, pins } of moves) {
      const before = histories[who]
      const kept = before && (act === 'edit' ? before.slice(0, -1) : [...before, say('Choose.')])
      histories[who] = before && act === 'regenerate' ? before : [...(kept ?? GREETING), user(button)]
      const { id } = await send(histories[who], { scope })
      expect(JSON.stringify(await store.controls(id))).not.toMatch(new RegExp(`Person [^${who}]`))
      if (pins) await pin(store, id, `Person ${who} lives here.`)
    }
  })
  await fc.assert(property, { numRuns: 20, seed: 7 })
})

it('gives no pin to a history that was never stored, though it begins with the same turns', async () => {
  const { store, send } = await keeping()
  const stored = (turns: number) => [...examples(turns), user(`Case ${turns}?`)]
  await pin(store, (await send(stored(0))).id, 'The account is 4417.')
  for (const turns of [1, 2, 3, 4, 5, 6, 7, 8]) await send(stored(turns))
  const { id } = await send([...examples(2), user('I am Bo.'), say('Hello.'), user('Where is it?')])
  expect(await store.controls(id)).toEqual([])
})

it('keeps a pin through a regeneration and an edit, beside others who open alike', async () => {
  const { store, send } = await keeping()
  for (const name of ['Bo', 'Cy']) await send([...GREETING, user(`I am ${name}.`)])
  const ada = [...GREETING, user('I am Ada.')]
  const { id } = await send(ada)
  await pin(store, id, 'The account is 4417.')
  for (const asked of ['Where is it?', 'Where is it?', 'When does it come?'])
    expect((await send([...ada, say('Hello.'), user(asked)])).id).toBe(id)
})

it.each<[string, number, (settled: Script, asked: string) => Script]>([
  ['replays a stored conversation', 1, (settled, asked) => [...settled, user(asked)]],
  ['wraps only its newest message', 3, (settled, asked) => [...settled, user(`Using the notes: ${asked}`)]],
  ['ends with a passing note', 3, (settled, asked) => [...settled, user(asked), system(`Turn ${settled.length}.`)]],
])('makes no copy on every turn for a client that %s', async (_habit, most, dress) => {
  const { store, send } = await keeping()
  async function converse(dressed: typeof dress) {
    for (let turns = 0; turns < 12; turns++) {
      const messages = render(dressed(examples(turns), `Case ${turns}?`), 'openai-chat')
      await send([], { format: 'openai-chat', messages })
    }
  }
  await converse(dress)
  const first = (await store.list()).length
  expect(first).toBeLessThanOrEqual(most)
  if (most > 1) return
  await converse(dress)
  expect(await store.list()).toHaveLength(2)
})

it("reports no savings of another's that opens with the same template", async () => {
  const { keeper } = await keeping()
  const totalOf = async (asked: string) => {
    const messages = render([...GREETING, ...chores(6), user(asked)], 'anthropic')
    return (await (await keeper.prepare({ format: 'anthropic', messages })).finish()).total.tokens
  }
  expect((await totalOf('I am Ada.')) / (await totalOf('I am Bo.'))).toBeCloseTo(1, 1)
})
