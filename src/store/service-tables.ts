import type { ColumnDefinitionBuilder, Generated } from 'kysely'
import { counter, partOf, required } from './columns.js'
import { IS_NO_CHANNEL } from './conversations.js'
import type { Engine } from './engines/engine.js'
import type { Json, Queries } from './tables.js'

export interface ServiceTables {
  channels: {
    conversation: string
    tenant: string
    name: string
    model: string | null
    window_tokens: number
    auto_compaction: number
    /** Of the context in use: the last summary and the messages since. Every write keeps it current. */
    tokens: Generated<number>
    /** `tokens` over the window, stored so that the scanner's query has an index. */
    fill: Generated<number>
    /** When a summary was last made or undone. For no time, this and `retry_at` are empty, which sorts first. */
    cooling_since: Generated<string>
    failures: Generated<number>
    retry_at: Generated<string>
    owed: 'auto' | 'manual' | null
    unseen_undo: number | null
  }
  /** A key with no tenant is the admin's. */
  api_keys: { id: string; digest: string; tenant: string | null; label: Json | null; created_at: string }
  settings: { name: string; value: Json }
}

const time = (column: ColumnDefinitionBuilder) => column.notNull().defaultTo('')

export async function createServiceTables(trx: Queries, { changesSchema }: Engine): Promise<void> {
  const statements = [
    trx.schema
      .createTable('channels')
      .addColumn('conversation', 'text', (column) => partOf('conversations.id')(column).primaryKey())
      .addColumn('tenant', 'text', required)
      .addColumn('name', 'text', required)
      .addColumn('model', 'text')
      .addColumn('window_tokens', 'integer', required)
      .addColumn('auto_compaction', 'integer', required)
      .addColumn('tokens', 'integer', counter)
      .addColumn('fill', 'double precision', counter)
      .addColumn('cooling_since', 'text', time)
      .addColumn('failures', 'integer', counter)
      .addColumn('retry_at', 'text', time)
      .addColumn('owed', 'text')
      .addColumn('unseen_undo', 'integer')
      .addUniqueConstraint('channels_by_name', ['tenant', 'name']),
    trx.schema
      .createIndex('channels_by_fill')
      .on('channels')
      .columns(['fill', 'auto_compaction', 'cooling_since', 'retry_at']),
    trx.schema.createIndex('conversations_by_updated_at').on('conversations').column('updated_at'),
    trx.schema.createIndex('others_by_updated_at').on('conversations').column('updated_at').where(IS_NO_CHANNEL),
    trx.schema
      .createTable('api_keys')
      .addColumn('id', 'text', (column) => column.primaryKey())
      .addColumn('digest', 'text', (column) => column.notNull().unique())
      .addColumn('tenant', 'text')
      .addColumn('label', 'text')
      .addColumn('created_at', 'text', required),
    trx.schema
      .createTable('settings')
      .addColumn('name', 'text', (column) => column.primaryKey())
      .addColumn('value', 'text', required),
  ]
  for (const statement of statements) await statement.execute()
  for (const statement of changesSchema) await statement.execute(trx)
}
