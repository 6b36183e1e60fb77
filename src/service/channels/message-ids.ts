import type { Store } from '../../store/store.js'
import type { TreeNode } from '../../store/tree.js'
import { NotFoundError } from './errors.js'
import { RESERVED } from './names.js'

/** A record that did not come through the API may have no key. */
export const idOfRecord = ({ serial, key }: { serial: number; key?: string }): string =>
  key ?? `${RESERVED}record_${serial}`

export const idOfNode = ({ serial, record }: TreeNode): string => idOfRecord({ serial, key: record.key })

export const idOfSummary = (number: number): string => `${RESERVED}summary_${number}`

const OWN_ID = new RegExp(`^${RESERVED}(record|summary)_(\\d{1,9})$`)

/** The message with this id, on any branch. A summary's id leads to the last message that it stands for. */
export async function nodeWithId(store: Store, id: string, messageId: string): Promise<TreeNode> {
  const [, kind, digits] = OWN_ID.exec(messageId) ?? []
  const serial = kind === 'summary' ? (await store.compactions(id))[Number(digits) - 1]?.record.serial : Number(digits)
  const where = serial ? { after: serial - 1, before: serial + 1 } : { keys: [messageId] }
  const [node] = await store.nodes(id, { ...where, limit: 1 })
  if (!node) throw new NotFoundError(`There is no message "${messageId}".`)
  return node
}

/** Makes the live path end at a message, or with null, empties it. No message is lost. */
export async function moveHead(store: Store, id: string, messageId: string | null): Promise<void> {
  await store.atomically(async (held) => {
    const length = (await held.hold(id))?.length
    const node = messageId === null ? undefined : await nodeWithId(held, id, messageId)
    const isHead = node ? node.isLive && node.position + 1 === length : length === 0
    if (!isHead) await held.moveHead(id, node?.serial ?? null)
  })
}
