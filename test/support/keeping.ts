import { onTestFinished } from 'vitest'
import { cutsInStore } from '../../src/service/keeper/cuts-in-store.js'
import { Keeper, type KeeperRequest } from '../../src/service/keeper/index.js'
import { openStore } from '../../src/store/open.js'
import type { Store } from '../../src/store/store.js'
import { render, type Script } from './histories/index.js'

/** A keeper with a window of 12,000 tokens, on a store of its own. */
export async function keeping(given?: Store) {
  const store = given ?? (await openStore(':memory:'))
  onTestFinished(() => store.close())
  const start = () => new Keeper({ window: 12_000 }, cutsInStore(store))
  const keeper = start()
  async function send(script: Script, more?: Partial<KeeperRequest>, by = keeper) {
    const call = await by.prepare({ format: 'anthropic', messages: render(script, 'anthropic'), ...more })
    return { ...call, id: (await call.finish()).conversationId as string }
  }
  const messagesOf = async (id: string) => (await store.read(id)).map(({ message }) => message)
  return { store, keeper, send, start, messagesOf }
}
