import type { Store } from '../../store/store.js'
import { writeLiveDocuments } from '../live-documents.js'
import type { Stored } from './ingester.js'
import type { LiveFold } from './live-fold.js'

/** Writes the live documents of a conversation that was ingested, from a fold that has caught up. */
export function publish(
  store: Store,
  { info, cursor }: Pick<Stored, 'info' | 'cursor'>,
  live: LiveFold,
  where: { out?: string; isLatest: boolean },
) {
  const contextTokens = cursor.contextTokens ?? live.estimatedTokens
  return writeLiveDocuments({
    store,
    info,
    fold: live.fold,
    contextTokens,
    model: cursor.model,
    window: cursor.window,
    ...where,
  })
}
