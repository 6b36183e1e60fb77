import type { Compaction } from '../../core/compaction/compact-conversation.js'
import type { Dialect } from '../../core/conversation/conversation.js'
import type { Store } from '../../store/store.js'
import { previewCompaction } from '../channels/compact.js'
import { conversationOf, requireConversation } from '../stored.js'

export interface Preview extends Pick<Compaction, 'status' | 'receipt'> {
  briefing: string
}

/** The briefing alone: the system's messages and the tail around it are not redacted. */
const briefingIn = (dialect: Dialect, messages: readonly unknown[]): string =>
  dialect.read(messages).find((entry) => entry.kind === 'briefing')?.text ?? ''

/** What compacting now would give. Nothing is recorded. */
export async function preview(store: Store, id: string, home: string): Promise<Preview> {
  const { status, receipt, messages, conversation } = await previewCompaction(store, id, { trigger: 'manual', home })
  return { status, receipt, briefing: status === 'compacted' ? briefingIn(conversation.dialect, messages) : '' }
}

/** Empty once it is forgotten. */
export async function storedBriefing(store: Store, id: string, number: number): Promise<string> {
  const { dialect } = conversationOf((await requireConversation(store, id)).format, [])
  return briefingIn(dialect, (await store.compactionOutput(id, number)) ?? [])
}
