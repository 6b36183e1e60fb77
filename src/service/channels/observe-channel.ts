import { BUILT_IN } from '../../store/compactions.js'
import type { Store } from '../../store/store.js'
import { readServiceSettings } from './settings.js'

/** Has the utility model read what is new, unless the channel has opted out. Returns false where the model failed. */
export async function observeChannel(store: Store, id: string, home: string, signal: AbortSignal): Promise<boolean> {
  const { utility_model: model, auto_compaction_threshold: threshold } = await readServiceSettings(store)
  const channel = await store.channel(id)
  if (model === BUILT_IN || !channel?.autoCompaction) return true
  const { observe } = await import('../observer/index.js')
  const { notices } = await observe(store, id, {
    model,
    home,
    mainModel: channel.model,
    // The observer catches up as the context nears this size.
    window: Math.ceil(channel.window * threshold),
    contextTokens: channel.tokens,
    signal,
  })
  // A notice may quote the provider, which may quote the conversation.
  return notices.length === 0
}
