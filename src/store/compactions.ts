import { changing } from './conversations.js'
import type { Engine } from './engines/engine.js'
import { livePath } from './records.js'
import type { CompactionRecord, Store } from './store.js'
import { fromJson, type Queries, toJson } from './tables.js'

const compactionsOf = (db: Queries, id: string) =>
  db.selectFrom('compactions').innerJoin('records', 'records.id', 'record').where('compactions.conversation', '=', id)

const inUse = (db: Queries, id: string) =>
  compactionsOf(db, id)
    .where('live', '=', 1)
    .where('undone', '=', 0)
    .where('messages', 'is not', null)
    .orderBy('number', 'desc')
    .limit(1)

type Compactions = Pick<Store, 'addCompaction' | 'compactions' | 'compactionInUse' | 'undoCompaction'>

export function compactions(engine: Engine): Compactions {
  const { db } = engine
  return {
    addCompaction: (id, { length, messages, receipt }, ifRevision) =>
      changing(engine, id, async (trx, { revision }) => {
        const record = await livePath(trx, id)
          .select('id')
          .where('position', '=', length - 1)
          .executeTakeFirst()
        if (!record || revision !== ifRevision) return false
        const last = await compactionsOf(trx, id).select('number').orderBy('number', 'desc').limit(1).executeTakeFirst()
        await trx
          .insertInto('compactions')
          .values({
            conversation: id,
            number: (last?.number ?? 0) + 1,
            record: record.id,
            created_at: new Date().toISOString(),
            undone: 0,
            receipt: toJson(receipt),
            messages: toJson(messages),
          })
          .execute()
        return true
      }),
    async compactions(id) {
      const rows = await compactionsOf(db, id)
        .select(['number', 'created_at', 'position', 'last_ref', 'live', 'undone', 'receipt'])
        .select((row) => row('messages', 'is', null).as('forgotten'))
        .orderBy('number')
        .execute()
      const all = rows.map(
        (row): CompactionRecord => ({
          number: row.number,
          time: row.created_at,
          length: row.position + 1,
          lastRef: row.last_ref,
          state: row.forgotten ? 'forgotten' : row.undone ? 'undone' : row.live ? 'superseded' : 'off-path',
          receipt: fromJson(row.receipt),
        }),
      )
      const latest = all.findLast(({ state }) => state === 'superseded')
      if (latest) latest.state = 'in-use'
      return all
    },
    async compactionInUse(id) {
      const row = await inUse(db, id).select(['position', 'messages']).executeTakeFirst()
      return row?.messages ? { length: row.position + 1, messages: fromJson(row.messages) } : undefined
    },
    undoCompaction: (id) =>
      changing(engine, id, async (trx) => {
        const row = await inUse(trx, id).select('number').executeTakeFirst()
        if (row)
          await trx
            .updateTable('compactions')
            .set({ undone: 1 })
            .where('conversation', '=', id)
            .where('number', '=', row.number)
            .execute()
        return row?.number
      }),
  }
}
