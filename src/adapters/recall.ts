import { z } from 'zod'
import { remembered } from '../core/text/remembered.js'
import { fields } from '../formats/json.js'
import type { StoredHistory } from '../service/keeper/index.js'
import { Recent } from '../service/keeper/recent.js'
import type { MiddlewareStore, RecallArguments } from './store.js'

export const RECALL_DESCRIPTION =
  'Reads what was compacted out of this conversation. Give `ref`, a number in brackets from the Threadkeep briefing, for the exact message or tool result. Or give `query` to search for one.'

export const recallSchema = z.object({
  ref: z.number().nullish().describe('A reference, such as 12.'),
  query: z.string().nullish().describe('A few plain words.'),
  cursor: z.string().nullish().describe('Continues from the page before, which gives it.'),
})

const MOST_WAITING = 10_000

/** A tool is not told which conversation called it, so the middleware notes each call as it leaves the model. */
const waitingIn = remembered(
  (_: MiddlewareStore) => new Recent<string, { history?: StoredHistory; count: number }>(MOST_WAITING),
)

function keyOf(callId: string, args: unknown): string {
  const { ref, query } = fields(args)
  return JSON.stringify([callId, ref, query])
}

export function noteRecall(store: MiddlewareStore, callId: string, args: unknown, history?: StoredHistory): void {
  const [waiting, key] = [waitingIn(store), keyOf(callId, args)]
  const other = waiting.get(key)
  // Some servers number their calls from 0, and no conversation may be answered from another.
  waiting.set(key, {
    history: other && (other.history?.id !== history?.id || other.history?.key !== history?.key) ? undefined : history,
    count: (other?.count ?? 0) + 1,
  })
}

export async function runRecall(store: MiddlewareStore, callId: string, args: RecallArguments): Promise<string> {
  const [waiting, key] = [waitingIn(store), keyOf(callId, args)]
  const noted = waiting.get(key)
  if (noted && --noted.count === 0) waiting.delete(key)
  if (noted?.history !== undefined) return store.recall(noted.history, args)
  return 'This call could not be matched to a conversation that the Threadkeep middleware has stored.'
}
