import { partOf, required } from './columns.js'
import type { Engine } from './engines/engine.js'
import type { Queries } from './tables.js'

/** Cuts are compactions, so they need only a way to tell which conversation a history belongs to. */
export interface CutTables {
  /** One for each conversation that a keeper began. */
  origins: { conversation: string; opening: number; drifts: number; parent: string | null }
}

export async function createCutTables(trx: Queries, _engine: Engine): Promise<void> {
  const statements = [
    trx.schema
      .createIndex('records_by_key_anywhere')
      .on('records')
      .columns(['key_digest', 'live'])
      .where('key_digest', 'is not', null),
    trx.schema
      .createTable('origins')
      .addColumn('conversation', 'text', partOf('conversations.id'))
      .addColumn('opening', 'integer', required)
      .addColumn('drifts', 'integer', required)
      .addColumn('parent', 'text', (column) => column.references('conversations.id').onDelete('set null'))
      .addPrimaryKeyConstraint('origins_key', ['conversation']),
    trx.schema.createIndex('origins_by_parent').on('origins').column('parent'),
  ]
  for (const statement of statements) await statement.execute()
}
