import { sql } from 'kysely'
import { InputError } from '../core/input-error.js'
import { isNumbered } from '../core/ledger/fold.js'
import { assertJudgeable } from '../core/speech/limit.js'
import { blankRecord, forgottenDigest } from './blank.js'
import { infoOf, locked, updateConversation } from './conversations.js'
import { digestOf, recordDigest, withoutRef } from './digest.js'
import type { Engine } from './engines/engine.js'
import { inBatches, risingIds } from './in-batches.js'
import { countAppended, recount } from './meter.js'
import { livePath } from './records.js'
import { indexRecords } from './search.js'
import type { AppendOptions, ConversationInfo, LogRecord } from './store.js'
import { type ConversationRow, type Queries, toJson } from './tables.js'

export function append(
  engine: Engine,
  id: string,
  records: readonly LogRecord[],
  { keep, ifLength, cursor, format }: AppendOptions = {},
): Promise<ConversationInfo | undefined> {
  return locked(engine, id, async (trx, found) => {
    // Once stored, it would make every later fold of the conversation fail.
    for (const { entries } of records)
      for (const entry of entries) if (entry.kind === 'human') assertJudgeable(entry.text)
    if (ifLength !== undefined && found.length !== ifLength) return undefined
    let row = { ...found, format: format ?? found.format, cursor: cursor === undefined ? found.cursor : toJson(cursor) }
    if (keep !== undefined && keep !== row.length) row = await branch(trx, row, keep)
    const marks = await trx.selectFrom('forgotten_entries').select('digest').where('conversation', '=', id).execute()
    const forgotten = new Set(marks.map(({ digest }) => digest))
    const added = await withNewKeys(trx, id, records)
    for (const batch of inBatches(added)) row = await addRecords(engine, trx, row, batch, forgotten)
    if (added.length > 0) row.updated_at = lastActive(records)
    const { id: _id, ...changes } = row
    await updateConversation(trx, id).set(changes).execute()
    const hasBranched = row.revision !== found.revision
    if (hasBranched || forgotten.size > 0 || row.format !== found.format) await recount(trx, id)
    else await countAppended(trx, id, row.format, added)
    if (hasBranched || added.length > 0) await engine.announce({ type: 'messages', conversation: id }).execute(trx)
    return infoOf(row)
  })
}

async function branch(trx: Queries, row: ConversationRow, keep: number): Promise<ConversationRow> {
  if (!Number.isInteger(keep) || keep < 0 || keep > row.length)
    throw new InputError(`Cannot keep ${keep} records of a conversation that has ${row.length}.`)
  await trx
    .updateTable('records')
    .set({ live: 0 })
    .where('conversation', '=', row.id)
    .where('live', '=', 1)
    .where('position', '>=', keep)
    .execute()
  const head = await livePath(trx, row.id)
    .select(['id', 'last_ref'])
    .where('position', '=', keep - 1)
    .executeTakeFirst()
  return { ...row, length: keep, head: head?.id ?? null, last_ref: head?.last_ref ?? 0, revision: row.revision + 1 }
}

/** Leaves out a record whose key is on the live path, or earlier in the list. */
async function withNewKeys(trx: Queries, id: string, records: readonly LogRecord[]): Promise<LogRecord[]> {
  const seen = new Set<string | null>()
  for (const digests of inBatches(records.flatMap(({ key }) => (key === undefined ? [] : digestOf(key)))))
    for (const row of await livePath(trx, id).select('key_digest').where('key_digest', 'in', digests).execute())
      seen.add(row.key_digest)
  return records.filter(({ key }) => key === undefined || (!seen.has(digestOf(key)) && seen.add(digestOf(key))))
}

async function addRecords(
  engine: Engine,
  trx: Queries,
  row: ConversationRow,
  batch: readonly LogRecord[],
  forgotten: ReadonlySet<string>,
): Promise<ConversationRow> {
  let lastRef = row.last_ref
  const stored: LogRecord[] = []
  const values = batch.map((given, index) => {
    const entries = given.entries.map((entry) => (isNumbered(entry) ? { ...entry, ref: ++lastRef } : withoutRef(entry)))
    const gone = forgotten.size === 0 ? [] : entries.filter((entry) => forgotten.has(forgottenDigest(entry)))
    stored.push(blankRecord({ ...given, entries }, gone, row.format))
    return {
      conversation: row.id,
      parent: index === 0 ? row.head : null,
      position: row.length + index,
      live: 1,
      last_ref: lastRef,
      written_at: new Date().toISOString(),
      key: given.key === undefined ? null : toJson(given.key),
      key_digest: given.key === undefined ? null : digestOf(given.key),
      digest: recordDigest(given),
      body: toJson(stored[index]),
    }
  })
  const ids = risingIds(await trx.insertInto('records').values(values).returning('id').execute())
  if (batch.length > 1) await linkParents(trx, row)
  await indexRecords(
    engine,
    trx,
    stored.map(({ entries }, index) => ({ id: ids[index] as number, entries })),
  )
  return { ...row, head: ids.at(-1) ?? null, length: row.length + batch.length, last_ref: lastRef }
}

/** The records of one statement cannot know each other's ids. */
const linkParents = (trx: Queries, { id, length }: ConversationRow) =>
  sql`update records set parent = (
      select above.id from records above
      where above.conversation = ${id} and above.live = 1 and above.position = records.position - 1
    ) where conversation = ${id} and live = 1 and position > ${length}`.execute(trx)

/** An old transcript was last active when it was written, not when it was read. */
function lastActive(records: readonly LogRecord[]): string {
  const time = records.flatMap(({ entries }) => entries).findLast((entry) => entry.time)?.time
  const written = Date.parse(time ?? '')
  return new Date(written > 0 ? Math.min(written, Date.now()) : Date.now()).toISOString()
}
