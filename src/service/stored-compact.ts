import { type Compaction, compactConversation } from '../core/compaction/compact-conversation.js'
import { type Conversation, plainText } from '../core/conversation/conversation.js'
import type { CallEntry } from '../core/conversation/entry.js'
import { InputError } from '../core/input-error.js'
import { plural } from '../core/text/clip.js'
import { type FormatName, isHostFormat } from '../formats/format-name.js'
import { digestOf } from '../store/digest.js'
import type { Store } from '../store/store.js'
import { type CompactOptions, settingsOf } from './options.js'
import { loadConversation } from './stored.js'
import { contextAt, currentContext } from './stored-context.js'

export type StoredCompactOptions = Omit<CompactOptions, 'format'>

/**
 * Compacts from the originals, and records the result. Whatever the status, `messages` is the context now in use,
 * with any message that arrived meanwhile.
 */
export async function compactStored(store: Store, id: string, options: StoredCompactOptions = {}): Promise<Compaction> {
  const settings = settingsOf(options)
  for (;;) {
    const revision = await store.revision(id)
    const previous = await store.compactionInUse(id)
    const { info, conversation, controls } = await loadConversation(store, id)
    const { dialect } = conversation
    if (conversation.messages.length === 0) throw new InputError('The conversation is empty.')
    const inUse = previous ? await contextAt(store, info, previous) : conversation.messages
    const contextTokens = inUse.reduce((sum: number, message) => sum + dialect.tokens(message), 0)
    const controlsDigest = digestOf(JSON.stringify(controls))
    const inUseReceipt = previous && (await store.compactions(id)).find(({ state }) => state === 'in-use')?.receipt
    const isForced = inUseReceipt !== undefined && inUseReceipt.controlsDigest !== controlsDigest
    const planned = compactConversation(conversation, { ...settings, controls, contextTokens, isForced })
    const waiting = isHostFormat(info.format as FormatName) ? [] : waitingCalls(conversation)
    const result = planned.status === 'compacted' && waiting.length > 0 ? tooEarly(planned, waiting) : planned

    const isCompacted = result.status === 'compacted'
    const messagesAfter = isCompacted ? result.messages.length : inUse.length
    const receipt = { ...result.receipt, messagesBefore: inUse.length, messagesAfter, controlsDigest }
    const compaction = { length: info.length, messages: result.messages, receipt }
    if (isCompacted && !(await store.addCompaction(id, compaction, revision))) continue
    const messages = await currentContext(store, id)
    return { ...result, receipt, messages, text: plainText(dialect, messages) }
  }
}

/** The calls of the agent's last round that have no result. */
function waitingCalls({ entries }: Conversation): CallEntry[] {
  const round = entries.slice(entries.findLastIndex(({ kind }) => kind === 'human') + 1)
  const answered = new Set(round.map((entry) => entry.kind === 'result' && entry.callId))
  const lastReply = round.findLast(({ kind }) => kind === 'agent')?.message ?? 0
  return round.filter(
    (entry): entry is CallEntry => entry.kind === 'call' && entry.message >= lastReply && !answered.has(entry.id),
  )
}

/** A provider rejects a result whose call was compacted away. */
function tooEarly(planned: Compaction, waiting: readonly CallEntry[]): Compaction {
  const { receipt } = planned
  const reason = `The last round has ${plural(waiting.length, 'call')} without a result. Append the results first.`
  const kinds = Object.fromEntries(
    Object.entries(receipt.kinds).map(([kind, { kept, shed }]) => [kind, { kept: kept + shed, shed: 0 }]),
  ) as typeof receipt.kinds
  const refusal = { reason, space: { system: 0, unansweredMessage: 0, rulesAndOwedWork: 0 } }
  const unapplied = { tokensAfter: receipt.tokensBefore, reduction: 0, kinds, checks: [], refusal }
  return { ...planned, status: 'refused', receipt: { ...receipt, ...unapplied } }
}
