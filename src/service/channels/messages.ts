import { BRIEFING_MARK } from '../../core/conversation/entry.js'
import type { CompactionRecord, Store } from '../../store/store.js'
import type { TreeNode } from '../../store/tree.js'
import { conversationOf, requireConversation } from '../stored.js'
import { nodeWithId } from './message-ids.js'

export interface Summary extends CompactionRecord {
  /** The briefing, as a message in the conversation's format. Absent once it is forgotten. */
  message?: unknown
}

export interface MessageQuery {
  /** All branches, in the order of writing. By default, the live path. */
  isTree?: boolean
  newestFirst?: boolean
  /** The id of the last message of the page before. */
  cursor?: string
  limit: number
}

export interface MessagePage {
  items: (TreeNode | Summary)[]
  /** The last of this page, where more follow. */
  last?: TreeNode
}

export async function summaryOf(store: Store, id: string, compaction: CompactionRecord): Promise<Summary> {
  const { dialect } = conversationOf((await requireConversation(store, id)).format, [])
  const messages = (await store.compactionOutput(id, compaction.number)) ?? []
  const message = messages.slice(dialect.leading(messages)).find((each) => dialect.text(each).startsWith(BRIEFING_MARK))
  return { ...compaction, message }
}

/** A summary follows the last message that it stands for, and is not counted in `limit`. One that was undone is left out. */
export async function listMessages(store: Store, id: string, query: MessageQuery): Promise<MessagePage> {
  const { isTree, newestFirst, cursor, limit } = query
  const from = cursor === undefined ? undefined : (await nodeWithId(store, id, cursor)).serial
  const bound = newestFirst ? { before: from } : { after: from }
  const found = await store.nodes(id, { ...bound, liveOnly: !isTree, newestFirst, limit: limit + 1 })
  const nodes = found.slice(0, limit)
  const compactions = (await store.compactions(id)).filter(({ state }) => state !== 'undone' && state !== 'forgotten')
  const items: MessagePage['items'] = []
  for (const node of nodes) {
    const attached = compactions.filter(({ record }) => record.serial === node.serial)
    const group = [node, ...(await Promise.all(attached.map((each) => summaryOf(store, id, each))))]
    items.push(...(newestFirst ? group.reverse() : group))
  }
  return { items, last: found.length > limit ? nodes.at(-1) : undefined }
}
