import { sql } from 'kysely'
import type { Engine } from './engines/engine.js'
import type { CompactionInUse, LogRecord, Store } from './store.js'
import { fromJson, type Json, type Queries } from './tables.js'

export const livePath = (db: Queries, id: string) =>
  db.selectFrom('records').where('conversation', '=', id).where('live', '=', 1)

export const compactionsOf = (db: Queries, id: string) =>
  db.selectFrom('compactions').innerJoin('records', 'records.id', 'record').where('compactions.conversation', '=', id)

/** The deepest on the live path. That need not be the latest, once the head has gone back to an older branch. */
export const inUse = (db: Queries, id: string) =>
  compactionsOf(db, id)
    .where('live', '=', 1)
    .where('undone', '=', 0)
    .where('messages', 'is not', null)
    .orderBy('position', 'desc')
    .orderBy('number', 'desc')
    .limit(1)

export async function compactionInUse(db: Queries, id: string): Promise<CompactionInUse | undefined> {
  const row = await inUse(db, id).select(['number', 'was_read', 'position', 'messages']).executeTakeFirst()
  return row?.messages ? summaryFrom({ ...row, messages: row.messages }) : undefined
}

const summaryFrom = (row: { number: number; was_read: number; position: number; messages: Json }): CompactionInUse => ({
  number: row.number,
  wasRead: row.was_read === 1,
  length: row.position + 1,
  messages: fromJson(row.messages),
})

/** One statement sees one state of the store, so nothing can come between the two. */
async function contextRecords(db: Queries, id: string): ReturnType<Store['contextRecords']> {
  const { rows } = await sql<{ number: number | null; was_read: number; position: number; body: Json }>`
    with summary as ${inUse(db, id).select(['number', 'was_read', 'position', 'messages'])}
    select number, was_read, position, messages as body from summary
    union all
    select null, 0, position, body from records
    where conversation = ${id} and live = 1 and position > coalesce((select position from summary), -1)`.execute(db)
  const [first] = rows.sort((a, b) => a.position - b.position)
  const summary = first?.number ? summaryFrom({ ...first, number: first.number, messages: first.body }) : undefined
  return { summary, later: rows.slice(summary ? 1 : 0).map(({ body }) => fromJson(body)) }
}

export async function locate(db: Queries, id: string, ref: number) {
  // PostgreSQL rejects a number that its column could not hold.
  if (ref !== (ref | 0)) return undefined
  const row = await livePath(db, id)
    .select(['id', 'position', 'body'])
    .where('last_ref', '>=', ref)
    .orderBy('last_ref')
    .orderBy('id')
    .limit(1)
    .executeTakeFirst()
  if (!row) return undefined
  const record = fromJson<LogRecord>(row.body)
  return record.entries.some((entry) => entry.ref === ref) ? { id: row.id, position: row.position, record } : undefined
}

export function records({ db }: Engine): Pick<Store, 'read' | 'contextRecords' | 'digests' | 'locate'> {
  return {
    async read(id, from = 0, count) {
      const path = livePath(db, id).select('body').where('position', '>=', from).orderBy('position')
      const rows = await (count === undefined ? path : path.limit(count)).execute()
      return rows.map(({ body }) => fromJson(body))
    },
    contextRecords: (id) => contextRecords(db, id),
    digests: async (id) =>
      (await livePath(db, id).select('digest').orderBy('position').execute()).map(({ digest }) => digest),
    locate: (id, ref) => locate(db, id, ref),
  }
}
