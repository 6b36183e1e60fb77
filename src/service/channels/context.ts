import type { Listed } from '../../store/channels.js'
import type { Store } from '../../store/store.js'
import { type Context, readContext } from '../stored-context.js'
import { compactNow } from './compact.js'
import { readServiceSettings } from './settings.js'

/**
 * The context for a channel's own caller, who is about to send it to a model. That is the one safe moment in a tool
 * loop, so a summary that is owed is made now.
 */
export async function handOverContext(
  store: Store,
  listed: Listed,
  settle: (id: string) => Promise<void>,
): Promise<Context> {
  const { id, channel } = listed
  if (channel?.owed) await settle(id)
  const context = await readContext(store, listed)
  if (context.summary?.wasRead === false || channel?.unseenUndo) await store.markRead(id, context.summary?.number)
  return context
}

/** Makes the summary that a channel is owed, if it is still wanted. */
export async function settleOwed(store: Store, id: string): Promise<void> {
  const channel = await store.channel(id)
  const trigger = channel?.owed
  if (!trigger) return
  const settings = await readServiceSettings(store)
  const isDue =
    settings.auto_compaction_enabled && channel.autoCompaction && channel.fill >= settings.auto_compaction_threshold
  const isWanted = async () => (await store.channel(id))?.owed !== undefined
  const plan = isDue || trigger === 'manual' ? await compactNow(store, id, { trigger, isWanted }) : undefined
  if (plan?.status !== 'compacted' && !plan?.isTooEarly) await store.setOwed(id, undefined)
}
