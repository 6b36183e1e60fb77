import { InputError } from '../core/input-error.js'
import { isNumbered } from '../core/ledger/fold.js'
import { blankRecord, forgottenDigest } from './blank.js'
import { infoOf, locked, updateConversation } from './conversations.js'
import { digestOf, recordDigest, withoutRef } from './digest.js'
import type { Engine } from './engines/engine.js'
import { countAppended, recount } from './meter.js'
import { livePath } from './records.js'
import { indexEntries } from './search.js'
import type { AppendOptions, ConversationInfo, LogRecord } from './store.js'
import { type ConversationRow, type Queries, toJson } from './tables.js'

export function append(
  engine: Engine,
  id: string,
  records: readonly LogRecord[],
  { keep, ifLength, cursor, format }: AppendOptions = {},
): Promise<ConversationInfo | undefined> {
  return locked(engine, id, async (trx, found) => {
    if (ifLength !== undefined && found.length !== ifLength) return undefined
    let row = { ...found, format: format ?? found.format, cursor: cursor === undefined ? found.cursor : toJson(cursor) }
    if (keep !== undefined && keep !== row.length) row = await branch(trx, row, keep)
    const marks = await trx.selectFrom('forgotten_entries').select('digest').where('conversation', '=', id).execute()
    const forgotten = new Set(marks.map(({ digest }) => digest))
    const added: LogRecord[] = []
    for (const record of records) {
      const grown = await addRecord(engine, trx, row, record, forgotten)
      if (grown !== row) added.push(record)
      row = grown
    }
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

async function addRecord(
  engine: Engine,
  trx: Queries,
  row: ConversationRow,
  given: LogRecord,
  forgotten: ReadonlySet<string>,
): Promise<ConversationRow> {
  const keyDigest = given.key === undefined ? null : digestOf(given.key)
  if (keyDigest && (await livePath(trx, row.id).select('id').where('key_digest', '=', keyDigest).executeTakeFirst()))
    return row
  let lastRef = row.last_ref
  const entries = given.entries.map((entry) => (isNumbered(entry) ? { ...entry, ref: ++lastRef } : withoutRef(entry)))
  const gone = forgotten.size === 0 ? [] : entries.filter((entry) => forgotten.has(forgottenDigest(entry)))
  const record = blankRecord({ ...given, entries }, gone, row.format)
  const { id } = await trx
    .insertInto('records')
    .values({
      conversation: row.id,
      parent: row.head,
      position: row.length,
      live: 1,
      last_ref: lastRef,
      written_at: new Date().toISOString(),
      key: given.key === undefined ? null : toJson(given.key),
      key_digest: keyDigest,
      digest: recordDigest(given),
      body: toJson(record),
    })
    .returning('id')
    .executeTakeFirstOrThrow()
  await indexEntries(engine, trx, id, record.entries)
  return { ...row, head: id, length: row.length + 1, last_ref: lastRef }
}

/** An old transcript was last active when it was written, not when it was read. */
function lastActive(records: readonly LogRecord[]): string {
  const time = records.flatMap(({ entries }) => entries).findLast((entry) => entry.time)?.time
  const written = Date.parse(time ?? '')
  return new Date(written > 0 ? Math.min(written, Date.now()) : Date.now()).toISOString()
}
