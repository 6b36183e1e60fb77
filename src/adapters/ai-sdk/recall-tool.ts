import { InputError } from '../../core/input-error.js'
import { RECALL_DESCRIPTION, recallSchema, runRecall } from '../recall.js'
import type { MiddlewareStore, RecallArguments } from '../store.js'

/** Lets the model read and search what was compacted out of its own conversation. The middleware needs the same store. */
export function recallTool(store: MiddlewareStore) {
  if (typeof store?.recall !== 'function')
    throw new InputError('recallTool takes what `await openStore()` of threadkeep/node gives.')
  return {
    description: RECALL_DESCRIPTION,
    inputSchema: recallSchema,
    execute: (args: RecallArguments, { toolCallId }: { toolCallId: string }) => runRecall(store, toolCallId, args),
  }
}
