import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { scratchFolder } from '../../../test/support/command.js'
import { chores } from '../../../test/support/compacting.js'
import { API_FORMATS, render, say, scripts, user } from '../../../test/support/histories/index.js'
import { keeping } from '../../../test/support/keeping.js'
import { DIALECTS } from '../../formats/dialects/index.js'
import { forgetConversation } from '../manage.js'
import { pin } from '../steer.js'
import { appendMessages } from '../stored-append.js'
import type { StoredHistory } from './index.js'
import { recallAt } from './recall-at.js'

const TALK = [user('Never rename the public exports.'), say('Understood.'), user('Use tabs.'), say('I will.')]

it.each(API_FORMATS)('stores %s requests as the whole history reads', async (format) => {
  const { store, send } = await keeping()
  let run = 0
  const gist = ({ kind, ...entry }: { kind: string }) => [kind, 'text' in entry && entry.text]
  const property = fc.asyncProperty(scripts({ maxTurns: 3 }), async (given) => {
    const script = given.slice(given.findIndex(({ type }) => type !== 'system'))
    const conversation = `chat ${run++}`
    for (let steps = 1; steps <= script.length; steps++)
      await send([], { format, conversation, messages: render(script.slice(0, steps), format) })
    const stored = (await store.read(conversation)).flatMap(({ entries }) => entries)
    expect(stored.map(gist)).toEqual(DIALECTS[format].read(render(script, format)).map(gist))
  })
  await fc.assert(property, { numRuns: 10, seed: 7 })
})

it('makes a branch of an edit, and a conversation of a history that only opens alike', async () => {
  const { store, send, messagesOf } = await keeping()
  await send(TALK.slice(0, 3))
  const { id } = await send([...TALK, user('Tidy the lexer.')])
  const edited = [...TALK, user('Tidy the parser.')]
  expect((await send(edited)).id).toBe(id)
  expect((await send([...TALK.slice(0, 1), say('Fine.'), user('Hello.')])).id).not.toBe(id)
  expect(await messagesOf(id)).toEqual(render(edited, 'anthropic'))
  expect((await store.find(id))?.title).toBe('Never rename the public exports.')
})

it('gives a fork its own conversation, with the cut and the pins but not what was forgotten', async () => {
  const { store, send, messagesOf } = await keeping()
  const shared = [...TALK, ...chores(6), user('Go on.')]
  await send(shared.slice(0, -2))
  const { id } = await send(shared)
  await store.forgetEntry(id, 3)
  await pin(store, id, 'The account is 4417.')
  const { messages } = await send(shared)
  await send([...shared, say('One.'), user('Left.')])
  await send([...shared, say('Two.'), user('Right.')])
  const fork = await send([...shared, say('One.'), user('Left.'), say('So.'), user('Further left.')])
  const next = await send([
    ...shared,
    say('One.'),
    user('Left.'),
    say('So.'),
    user('Further left.'),
    say('.'),
    user('On.'),
  ])
  expect([fork.id === id, next.id, next.compaction]).toEqual([false, fork.id, undefined])
  expect(next.messages.slice(0, messages.length)).toEqual(messages)
  expect(JSON.stringify(messages)).toContain('4417')
  expect(JSON.stringify(await messagesOf(fork.id))).not.toContain('Use tabs')
  expect(JSON.stringify(await messagesOf(id))).toContain('Right.')
})

describe.each([{}, { conversation: 'ticket' }])('after a fork, given %j, forgetting', (naming) => {
  async function forked() {
    const { store, send } = await keeping()
    const shared = [...TALK, ...chores(6), user('Go on.')]
    await send(shared.slice(0, -2), naming)
    const { id } = await send(shared, naming)
    await pin(store, id, 'The account is 4417.')
    const left = [...shared, say('One.'), user('Left.')]
    for (const script of [left, [...shared, say('Two.'), user('Right.')]]) await send(script, naming)
    const goOn = () => send([...left, say('So.'), user('Further left.')], naming)
    const fork = await goOn()
    const stranger = await send([...TALK, user('I am Bo.')])
    expect(new Set([id, fork.id, stranger.id]).size).toBe(3)
    expect(JSON.stringify(fork.messages)).toMatch(/(?=.*4417).*Use tabs/)
    return { store, ids: [id, fork.id] as const, stranger: stranger.id, goOn }
  }

  it.each([0, 1] as const)('an entry or a pin in one (%i) reaches the other, and no look-alike', async (which) => {
    const { store, ids, stranger, goOn } = await forked()
    expect((await store.forgetEntry(ids[which], 3)).conversations.sort()).toEqual([...ids].sort())
    await store.forgetControl(ids[which], 'The account is 4417.')
    const held = await Promise.all(ids.flatMap((id) => [store.read(id), store.controls(id), store.compactionInUse(id)]))
    expect(JSON.stringify([held, (await goOn()).messages])).not.toMatch(/4417|Use tabs/)
    const found = await store.search('tabs', { offset: 0, limit: 9 })
    expect(found.map(({ conversationId }) => conversationId)).toEqual([stranger])
  })

  it('a conversation takes its forks', async () => {
    const { store, ids, stranger } = await forked()
    await forgetConversation(store, ids[0], scratchFolder())
    expect((await store.list()).map(({ id }) => id)).toEqual([stranger])
  })
})

it('takes no name that is in use, by the app or by another scope', async () => {
  const { store, send, messagesOf } = await keeping()
  const theirs = [{ role: 'user', content: 'Mine.' }]
  await appendMessages(store, 'ticket', theirs)
  const ids = new Set(['ticket'])
  for (const scope of [undefined, 'a', 'b']) ids.add((await send(TALK, { conversation: 'ticket', scope })).id)
  ids.add((await send(TALK, { conversation: 'channel/1' })).id)
  expect([ids.size, await messagesOf('ticket')]).toEqual([5, theirs])
})

it('is not taken back by a reply that ends after a later one', async () => {
  const { keeper, send, messagesOf } = await keeping()
  const slow = await keeper.prepare({ format: 'anthropic', messages: render(TALK.slice(0, 3), 'anthropic') })
  const { id } = await send([...TALK, user('Go on.')])
  await slow.finish()
  expect(await messagesOf(id)).toHaveLength(5)
})

it('shares its cuts between processes that take turns', async () => {
  const { store, send, start } = await keeping()
  const [script, keepers] = [
    [...TALK, ...chores(6)],
    [start(), start()],
  ]
  let cuts = 0
  for (let steps = 1; steps <= script.length; steps++)
    if ((await send(script.slice(0, steps), {}, keepers[steps % 2])).compaction) cuts++
  expect([cuts, (await store.list()).length]).toEqual([1, 1])
})

it('recalls nothing that a look-alike conversation went on to say', async () => {
  const { store, keeper, send } = await keeping()
  const asked = [...TALK, user('What is new?')]
  await send([...asked, say('Nothing.'), user('My locker is in Utrecht.')])
  const call = await keeper.prepare({ format: 'anthropic', messages: render(asked, 'anthropic') })
  const key = (await call.save()) as StoredHistory
  expect(await recallAt(store, key, { ref: 3 })).toContain('Use tabs.')
  expect(await recallAt(store, key, { query: 'locker' })).toBe('Nothing was found.')
  await expect(recallAt(store, key, { ref: 7 })).rejects.toThrow('no reference 7')
})
