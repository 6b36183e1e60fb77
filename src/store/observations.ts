import type { Observed } from '../core/conversation/control.js'
import { locked, raiseRevision } from './conversations.js'
import type { Engine } from './engines/engine.js'
import { livePath } from './records.js'
import { fromJson, type Queries, toJson } from './tables.js'

export interface ObserverChange<State> {
  state: State
  /** It rests on the first `length` records of the live path. */
  observed?: { control: Observed; length: number }
}

export interface ObservationStore {
  /** Those on the live path, oldest first. */
  observations(id: string): Promise<Observed[]>
  /** The observer's bookkeeping, which must hold no text of the conversation: forgetting an entry leaves it. */
  observerState<State>(id: string): Promise<State | undefined>
  /** Runs `change` as the conversation's only writer. Returns whether it made a change. */
  changeObserver<State>(
    id: string,
    change: (state: State | undefined, revision: number) => ObserverChange<State> | undefined,
  ): Promise<boolean>
}

async function stateOf<State>(db: Queries, id: string): Promise<State | undefined> {
  const row = await db.selectFrom('observer_states').select('body').where('conversation', '=', id).executeTakeFirst()
  return row && fromJson<State>(row.body)
}

export const observations = (engine: Engine): ObservationStore => ({
  async observations(id) {
    const rows = await engine.db
      .selectFrom('observations')
      .innerJoin('records', 'records.id', 'record')
      .select('observations.body')
      .where('observations.conversation', '=', id)
      .where('live', '=', 1)
      .orderBy('observations.id')
      .execute()
    return rows.map(({ body }) => fromJson(body))
  },
  observerState: (id) => stateOf(engine.db, id),
  changeObserver: (id, change) =>
    locked(engine, id, async (trx, row) => {
      const changed = change(await stateOf(trx, id), row.revision)
      if (!changed) return false
      const body = toJson(changed.state)
      await trx
        .insertInto('observer_states')
        .values({ conversation: id, body })
        .onConflict((conflict) => conflict.column('conversation').doUpdateSet({ body }))
        .execute()
      if (!changed.observed) return true
      const { control, length } = changed.observed
      const record = await livePath(trx, id)
        .select('id')
        .where('position', '=', length - 1)
        .executeTakeFirstOrThrow()
      await trx
        .insertInto('observations')
        .values({ conversation: id, record: record.id, created_at: new Date().toISOString(), body: toJson(control) })
        .execute()
      await raiseRevision(trx, row)
      await engine.announce({ type: 'ledger', conversation: id }).execute(trx)
      return true
    }),
})
