import { expect, it } from 'vitest'
import { scratchFolder } from '../../../test/support/command.js'
import { chores } from '../../../test/support/compacting.js'
import { say, user } from '../../../test/support/histories/index.js'
import { keeping } from '../../../test/support/keeping.js'
import { createEraser } from './eraser.js'

it("reaches a proxied conversation's forks, which hold copies of it", async () => {
  const { store, send } = await keeping()
  const shared = [user('Use tabs.'), say('I will.'), ...chores(6), user('Go on.')]
  const left = [...shared, say('One.'), user('Left.')]
  await send(shared.slice(0, -2))
  const { id } = await send(shared)
  for (const script of [left, [...shared, say('Two.'), user('Right.')], [...left, say('So.'), user('On.')]])
    await send(script)
  expect(await store.list()).toHaveLength(2)
  const eraser = createEraser(store, scratchFolder(), (error) => expect.unreachable(String(error)))
  await eraser.entry(id, 1)
  expect(await store.search('tabs', { offset: 0, limit: 9 })).toEqual([])
  await eraser.conversation(id)
  await eraser.finish()
  expect(await store.list()).toEqual([])
})
