import { defined } from '../formats/json.js'
import { locked } from './conversations.js'
import type { Engine } from './engines/engine.js'
import { recount, updateChannel } from './meter.js'
import { compactionInUse, compactionsOf, inUse, livePath } from './records.js'
import { NEWEST_RECORD, positionsAfterRewrites } from './rewrites.js'
import type { CompactionRecord, Store } from './store.js'
import { fromJson, optionalText, type Queries, toJson } from './tables.js'

export const BUILT_IN = 'built-in'

type Compactions = Pick<
  Store,
  | 'addCompaction'
  | 'compactions'
  | 'compactionInUse'
  | 'undoCompaction'
  | 'positionsAfterRewrites'
  | 'restoreCompaction'
  | 'markRead'
  | 'withdrawUnread'
>

const updateCompaction = (db: Queries, id: string, number: number) =>
  db.updateTable('compactions').where('conversation', '=', id).where('number', '=', number)

export function compactions(engine: Engine): Compactions {
  const { db } = engine

  /** An undo starts a cooldown too, or the scanner's next tick would take it back. */
  async function settle(trx: Queries, id: string, type: 'summary' | 'undo', now: string): Promise<void> {
    await updateChannel(trx, id).set({ cooling_since: now, failures: 0, retry_at: '', owed: null }).execute()
    await recount(trx, id)
    await engine.announce({ type, conversation: id }).execute(trx)
  }

  return {
    addCompaction: (id, compaction, ifRevision, ifCount) =>
      locked(engine, id, async (trx, { revision }) => {
        const { length, messages, receipt, trigger = 'manual', utilityModel = BUILT_IN } = compaction
        const record = await livePath(trx, id)
          .select('id')
          .where('position', '=', length - 1)
          .executeTakeFirst()
        const last = await compactionsOf(trx, id).select('number').orderBy('number', 'desc').limit(1).executeTakeFirst()
        const count = last?.number ?? 0
        if (!record || revision !== ifRevision || count !== (ifCount ?? count)) return false
        const now = new Date().toISOString()
        await trx
          .insertInto('compactions')
          .values({
            conversation: id,
            number: count + 1,
            record: record.id,
            created_at: now,
            undone: 0,
            newest_record: NEWEST_RECORD,
            receipt: toJson(receipt),
            messages: toJson(messages),
            triggered_by: trigger,
            utility_model: utilityModel,
            // Every message of the output but the briefing is an original.
            summarized_count: Math.max(0, (compaction.originals ?? length) - (messages.length - 1)),
          })
          .execute()
        await settle(trx, id, 'summary', now)
        return true
      }),
    async compactions(id) {
      const rows = await compactionsOf(db, id)
        .select(['number', 'created_at', 'record', 'key', 'position', 'last_ref', 'live', 'undone'])
        .select(['receipt', 'triggered_by', 'utility_model', 'summarized_count'])
        .select((row) => row('messages', 'is', null).as('forgotten'))
        .orderBy('number')
        .execute()
      const all = rows.map(
        (row): CompactionRecord => ({
          number: row.number,
          time: row.created_at,
          length: row.position + 1,
          lastRef: row.last_ref,
          record: { serial: row.record, ...defined({ key: optionalText(row.key) }) },
          state: row.forgotten ? 'forgotten' : row.undone ? 'undone' : row.live ? 'superseded' : 'off-path',
          trigger: row.triggered_by,
          utilityModel: row.utility_model,
          summarizedCount: row.summarized_count,
          receipt: fromJson(row.receipt),
        }),
      )
      const deepest = all
        .filter(({ state }) => state === 'superseded')
        .sort((a, b) => a.length - b.length)
        .at(-1)
      if (deepest) deepest.state = 'in-use'
      return all
    },
    compactionInUse: (id) => compactionInUse(db, id),
    undoCompaction: (id) =>
      locked(engine, id, async (trx) => {
        const row = await inUse(trx, id).select(['number', 'was_read']).executeTakeFirst()
        if (!row) return undefined
        await updateCompaction(trx, id, row.number).set({ undone: 1, newest_record: NEWEST_RECORD }).execute()
        if (row.was_read)
          await updateChannel(trx, id).set({ unseen_undo: row.number }).where('unseen_undo', 'is', null).execute()
        await settle(trx, id, 'undo', new Date().toISOString())
        return row.number
      }),
    restoreCompaction: (id, number) =>
      locked(engine, id, async (trx) => {
        await updateCompaction(trx, id, number).set({ undone: 0 }).execute()
        const isInUse = (await inUse(trx, id).select('number').executeTakeFirst())?.number === number
        await updateCompaction(trx, id, number)
          .set(isInUse ? { newest_record: 0 } : { undone: 1 })
          .execute()
        if (isInUse) await settle(trx, id, 'summary', new Date().toISOString())
        return isInUse
      }),
    positionsAfterRewrites: (id, from) => positionsAfterRewrites(db, id, from),
    async markRead(id, number) {
      if (number !== undefined) await updateCompaction(db, id, number).set({ was_read: 1 }).execute()
      await updateChannel(db, id).set({ unseen_undo: null }).execute()
    },
    withdrawUnread: (id) =>
      locked(engine, id, async (trx) => {
        for (;;) {
          const row = await inUse(trx, id).select(['number', 'was_read', 'triggered_by']).executeTakeFirst()
          if (!row || row.was_read) return
          await updateCompaction(trx, id, row.number).set({ undone: 1, newest_record: 0 }).execute()
          await settle(trx, id, 'undo', '')
          await updateChannel(trx, id).set({ owed: row.triggered_by }).execute()
        }
      }),
  }
}
