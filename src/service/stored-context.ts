import { DIALECTS, GRAMMARS } from '../formats/dialects/index.js'
import type { Draft } from '../formats/draft.js'
import type { ApiFormat } from '../formats/format-name.js'
import { type Fields, fields } from '../formats/json.js'
import { writeAnthropic } from '../formats/transcripts/write-anthropic.js'
import type { CompactionInUse, CompactionOutput, ConversationInfo, LogRecord, Store } from '../store/store.js'
import { atOneRevision, conversationOf, requireConversation } from './stored.js'

/** How many records before a compaction may hold a call that was still running. */
const CALL_LOOKBACK = 200

export interface Context {
  messages: unknown[]
  summary?: CompactionInUse
}

/** What to send to the model: the last compaction's output, and the messages since. */
export const currentContext = async (store: Store, id: string): Promise<unknown[]> =>
  (await contextWithSummary(store, id)).messages

export const contextWithSummary = (store: Store, id: string): Promise<Context> =>
  atOneRevision(store, id, async () => readContext(store, await requireConversation(store, id)))

/** For a channel this is one query, unless it holds signed reasoning. */
export async function readContext(store: Store, info: Pick<ConversationInfo, 'id' | 'format'>): Promise<Context> {
  const { summary, later } = await store.contextRecords(info.id)
  return { messages: await contextOf(store, info, summary, later), summary }
}

export async function contextAt(
  store: Store,
  info: ConversationInfo,
  compaction: CompactionOutput | undefined,
): Promise<unknown[]> {
  const from = compaction?.length ?? 0
  return contextOf(store, info, compaction, await store.read(info.id, from, Math.max(0, info.length - from)))
}

async function contextOf(
  store: Store,
  { id, format }: Pick<ConversationInfo, 'id' | 'format'>,
  compaction: CompactionOutput | undefined,
  later: LogRecord[],
): Promise<unknown[]> {
  const from = compaction?.length ?? 0
  if (later.some(({ message }) => message !== undefined))
    return [...(compaction?.messages ?? []), ...(await withValidReasoning(store, id, format as ApiFormat, later, from))]
  if (!compaction) return [...conversationOf(format, later).messages]
  const drafts = [...(await callsAnsweredIn(later, store, id, from)), ...later.flatMap(({ entries }) => entries)]
  const { messages, entries } = writeAnthropic(drafts)
  // The writer puts a note before an agent's opening message, which here follows the user's already.
  const opensWithNote = entries.find(({ kind }) => kind !== 'place' && kind !== 'turn-end')?.message === 1
  const followsUser = fields(compaction.messages.at(-1)).role === 'user'
  return [...compaction.messages, ...messages.slice(opensWithNote && followsUser ? 1 : 0)]
}

/** Signed reasoning is bound to all that came before it, so a provider rejects it once that has changed. */
async function withValidReasoning(store: Store, id: string, format: ApiFormat, later: LogRecord[], from: number) {
  const messages = later.map(({ message }) => message as Fields)
  if (!messages.some((message) => DIALECTS[format].boundReasoning(message) > 0)) return messages
  const stale = new Set(await store.positionsAfterRewrites(id, from))
  // In runs, since a reasoning item and what it led to may be several messages.
  const runs: { isStale: boolean; run: Fields[] }[] = []
  for (const [index, message] of messages.entries()) {
    const isStale = stale.has(from + index)
    if (runs.at(-1)?.isStale !== isStale) runs.push({ isStale, run: [] })
    runs.at(-1)?.run.push(message)
  }
  return runs.flatMap(({ isStale, run }) => (isStale && GRAMMARS[format].unbind(run, 0)) || run)
}

/** A host's result that arrives after a compaction needs its call again, or it would be left out. */
async function callsAnsweredIn(later: readonly LogRecord[], store: Store, id: string, from: number): Promise<Draft[]> {
  const entries = later.flatMap(({ entries }) => entries)
  const orphans = new Set(entries.flatMap((entry) => (entry.kind === 'result' ? entry.callId : [])))
  for (const entry of entries) if (entry.kind === 'call') orphans.delete(entry.id)
  if (orphans.size === 0) return []
  const start = Math.max(0, from - CALL_LOOKBACK)
  const earlier = (await store.read(id, start, from - start)).flatMap(({ entries }) => entries)
  return earlier.filter((entry) => entry.kind === 'call' && orphans.has(entry.id))
}
