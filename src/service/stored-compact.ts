import type { Compaction } from '../core/compaction/compact-conversation.js'
import { plainText } from '../core/conversation/conversation.js'
import type { CompactionOrigin, Store } from '../store/store.js'
import { requireConversation } from './stored.js'
import { currentContext } from './stored-context.js'
import { type Manner, planStored, type StoredCompactOptions, type StoredPlan } from './stored-plan.js'

export type { StoredCompactOptions }

export interface Recording extends Manner, Partial<CompactionOrigin> {
  /** Asked before each attempt. Of callers that race, one records, and the others are asked again. */
  isWanted?: () => Promise<boolean>
}

/**
 * Compacts from the originals, and records the result. Whatever the status, `messages` is the context now in use,
 * with any message that arrived meanwhile.
 */
export async function compactStored(
  store: Store,
  id: string,
  options: StoredCompactOptions = {},
  recording: Omit<Recording, 'isWanted'> = {},
): Promise<Compaction> {
  const { status, ledger, receipt, conversation } = (await recordPlan(store, id, options, recording)) as StoredPlan
  const messages = await currentContext(store, id)
  return { status, messages, text: plainText(conversation.dialect, messages), ledger, receipt }
}

/** Plans, and records a plan that compacts. It plans again where the conversation changed in a way that matters. */
export async function recordPlan(
  store: Store,
  id: string,
  options: StoredCompactOptions,
  { isWanted, trigger, utilityModel, ...manner }: Recording,
): Promise<StoredPlan | undefined> {
  for (;;) {
    const { createdAt } = await requireConversation(store, id)
    const [revision, earlier] = [await store.revision(id), await store.compactions(id)]
    if (isWanted && !(await isWanted())) return undefined
    const plan = await planStored(store, id, options, manner)
    if (plan.status !== 'compacted') return plan
    const { length, messages, receipt, conversation } = plan
    const compaction = {
      length,
      messages,
      receipt,
      trigger,
      utilityModel: utilityModel ?? plan.utilityModel,
      originals: conversation.messages.length,
    }
    const isRecorded = await store.atomically(async (held) => {
      // It may have been forgotten, and begun anew under the same id.
      if ((await held.hold(id))?.createdAt !== createdAt) return false
      // Reasoning that arrived meanwhile is valid only after the context that it was written in.
      const late = await held.read(id, length)
      if (late.some(({ message }) => message !== undefined && conversation.dialect.boundReasoning(message) > 0))
        return false
      return held.addCompaction(id, compaction, revision, earlier.length)
    })
    if (isRecorded) return { ...plan, number: earlier.length + 1 }
  }
}
