import type { Store } from '../store/store.js'
import { ConflictError } from './channels/errors.js'
import { conversationOf, requireConversation } from './stored.js'

/** Takes back the compaction in use, and returns its number if there is one. */
export const undoStored = (store: Store, id: string): Promise<number | undefined> =>
  store.atomically(async (held) => {
    await held.hold(id)
    if (await isLoopBoundToSummary(held, id))
      throw new ConflictError(
        'The model is in a tool loop whose signed reasoning depends on this summary. Undo it once the turn has ended.',
      )
    return held.undoCompaction(id)
  })

/** A provider wants an open loop's reasoning back, and accepts it only after the summary that it was written for. */
export async function isLoopBoundToSummary(store: Store, id: string): Promise<boolean> {
  const summary = await store.compactionInUse(id)
  if (!summary) return false
  const { format } = await requireConversation(store, id)
  const { dialect, messages, entries } = conversationOf(format, await store.read(id, summary.length))
  const turn = entries.findLast(({ kind }) => kind === 'human')?.message ?? dialect.leading(messages)
  return messages.slice(turn).some((message) => dialect.boundReasoning(message) > 0) && !dialect.tail(messages, turn)
}
