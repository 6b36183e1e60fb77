import type { Generated } from 'kysely'
import { partOf, required } from './columns.js'
import type { Engine } from './engines/engine.js'
import type { Json, Queries } from './tables.js'

export interface ObservationTables {
  /** `record` is the last that the model could have seen. An observation binds that record's descendants. */
  observations: { id: Generated<number>; conversation: string; record: number; created_at: string; body: Json }
  observer_states: { conversation: string; body: Json }
}

export async function createObservationTables(trx: Queries, { serial }: Engine): Promise<void> {
  const ofConversation = (name: string) =>
    trx.schema
      .createTable(name)
      .addColumn('conversation', 'text', partOf('conversations.id'))
      .addColumn('body', 'text', required)
  const statements = [
    ofConversation('observations')
      .addColumn('id', 'integer', serial)
      .addColumn('record', 'integer', required)
      .addColumn('created_at', 'text', required),
    trx.schema.createIndex('observations_by_conversation').on('observations').column('conversation'),
    ofConversation('observer_states').addPrimaryKeyConstraint('observer_states_key', ['conversation']),
  ]
  for (const statement of statements) await statement.execute()
}
