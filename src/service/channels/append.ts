import { randomUUID } from 'node:crypto'
import { InputError } from '../../core/input-error.js'
import { DIALECTS } from '../../formats/dialects/index.js'
import type { ApiFormat } from '../../formats/format-name.js'
import { readConversation } from '../../formats/index.js'
import type { Fields } from '../../formats/json.js'
import type { Channel, Listed } from '../../store/channels.js'
import { digestOf, recordDigest } from '../../store/digest.js'
import type { Store } from '../../store/store.js'
import { appendMessages, asJson } from '../stored-append.js'
import { isLoopBoundToSummary } from '../stored-undo.js'
import { holdChannel } from './configure.js'
import { ConflictError } from './errors.js'
import { moveHead, nodeWithId } from './message-ids.js'
import { type ChannelName, conversationIdOf } from './names.js'

export interface Append {
  messages: readonly unknown[]
  /** The caller's own, one for each message. Like `idempotencyKey`, they make a retry safe. */
  ids?: readonly string[]
  idempotencyKey?: string
  /** The message that the first one follows: by default the head, and with null, none. */
  parentId?: string | null
  format?: ApiFormat
}

export interface Appended {
  ids: readonly string[]
  /** How many were not there already. */
  added: number
  listed: Listed
}

/** Stores all of the messages or none, in one transaction. The first append creates the channel. */
export async function appendToChannel(
  store: Store,
  name: ChannelName,
  append: Append,
  defaultWindow: number,
): Promise<Appended> {
  const id = conversationIdOf(name)
  const messages = asJson(append.messages)
  const ids = idsOf(append)
  const mayBeRetry = append.ids !== undefined || append.idempotencyKey !== undefined
  return store.atomically(async (held) => {
    const { info: before } = await holdChannel(held, name, defaultWindow)
    const stored = mayBeRetry ? await alreadyStored(held, id, append, ids, messages) : 0
    const fresh = messages.slice(stored)
    if (fresh.length > 0) {
      const parentId = stored > 0 ? ids[stored - 1] : append.parentId
      if (parentId !== undefined) await moveHead(held, id, parentId)
      const known = parentId === undefined ? before : undefined
      const options = { known, keys: ids.slice(stored), format: append.format, time: new Date().toISOString() }
      const format = (await appendMessages(held, id, fresh, options)).format as ApiFormat
      if (format !== before.format) await checkOtherBranches(held, id, format)
      if (fresh.some((message) => DIALECTS[format].boundReasoning(message) > 0)) await catchUpWithReply(held, id)
    }
    return { ids, added: fresh.length, listed: (await held.listed(id)) as Listed }
  })
}

/** A reply's signed reasoning is bound to the context that its caller last fetched, which may have changed since. */
async function catchUpWithReply(held: Store, id: string): Promise<void> {
  await held.withdrawUnread(id)
  const { unseenUndo, owed } = (await held.channel(id)) as Channel
  if (unseenUndo === undefined) return
  // Undone anew, it takes this reply's reasoning with it. A tool loop cannot do without that, so there it stays.
  if (!(await held.restoreCompaction(id, unseenUndo))) return
  if (await isLoopBoundToSummary(held, id)) await held.markRead(id, unseenUndo)
  else await held.undoCompaction(id)
  if (owed) await held.setOwed(id, owed)
}

/** The whole tree has one format, so a change must suit the branches that were left too. */
async function checkOtherBranches(held: Store, id: string, format: ApiFormat): Promise<void> {
  const left = (await held.nodes(id, { limit: Number.MAX_SAFE_INTEGER })).filter(({ isLive }) => !isLive)
  try {
    if (left.length > 0)
      readConversation(
        left.map(({ record }) => record.message),
        format,
      )
  } catch {
    throw new InputError(`These messages are in the format ${format}, and another branch of the channel is not.`)
  }
}

function idsOf({ messages, ids, idempotencyKey }: Append): readonly string[] {
  if (!ids) {
    const stem = `msg_${digestOf(idempotencyKey ?? randomUUID())}`
    return messages.map((_, index) => (index === 0 ? stem : `${stem}.${index}`))
  }
  if (ids.length !== messages.length || new Set(ids).size !== ids.length)
    throw new InputError('"ids" must hold a different id for each message.')
  return ids
}

/** How many of the first messages an earlier call stored. A caller with ids may send an overlapping stretch again. */
async function alreadyStored(
  held: Store,
  id: string,
  { ids: own, parentId }: Append,
  ids: readonly string[],
  messages: readonly Fields[],
): Promise<number> {
  // One id more shows whether the key was first used for a longer list.
  const keys = own ? ids : [...ids, `${ids[0]}.${ids.length}`]
  const found = await held.nodes(id, { keys, limit: keys.length })
  if (found.length === 0) return 0
  const byId = new Map(found.map((node) => [node.record.key, node]))
  const first = parentId && (await nodeWithId(held, id, parentId)).serial
  const differing = found.find(({ record, digest, parent }) => {
    const index = ids.indexOf(record.key as string)
    if (index < 0 || index >= found.length) return true
    const isInPlace =
      index > 0
        ? parent?.serial === byId.get(ids[index - 1])?.serial
        : first === undefined || first === (parent?.serial ?? null)
    return !isInPlace || digest !== recordDigest({ entries: [], message: messages[index] })
  })
  if (!own && (differing || found.length !== ids.length))
    throw new ConflictError('This Idempotency-Key was used for other messages.')
  if (differing)
    throw new ConflictError(
      `The id "${differing.record.key}" was used for another message, or in another place. An edit needs a new id.`,
    )
  return found.length
}
