import { counter, partOf, required } from './columns.js'
import { createCutTables } from './cut-tables.js'
import type { Engine } from './engines/engine.js'
import { createObservationTables } from './observation-tables.js'
import { createServiceTables } from './service-tables.js'
import type { Queries } from './tables.js'

async function createTables(trx: Queries, { serial, searchSchema }: Engine): Promise<void> {
  const table = (name: string) => trx.schema.createTable(name)
  const ofConversation = (name: string) => table(name).addColumn('conversation', 'text', partOf('conversations.id'))
  const index = (name: string, ...columns: string[]) =>
    trx.schema
      .createIndex(`${name}_by_${columns.at(-1)}`)
      .on(name)
      .columns(columns)
  const statements = [
    table('conversations')
      .addColumn('id', 'text', (column) => column.primaryKey())
      .addColumn('format', 'text', required)
      .addColumn('source', 'text')
      .addColumn('folder', 'text')
      .addColumn('title', 'text')
      .addColumn('cursor', 'text')
      .addColumn('created_at', 'text', required)
      .addColumn('updated_at', 'text', required)
      .addColumn('length', 'integer', counter)
      .addColumn('last_ref', 'integer', counter)
      .addColumn('revision', 'integer', counter)
      .addColumn('head', 'integer'),
    ofConversation('records')
      .addColumn('id', 'integer', serial)
      .addColumn('parent', 'integer')
      .addColumn('position', 'integer', required)
      .addColumn('live', 'integer', required)
      .addColumn('last_ref', 'integer', required)
      .addColumn('written_at', 'text', required)
      .addColumn('key', 'text')
      .addColumn('key_digest', 'text')
      .addColumn('digest', 'text', required)
      .addColumn('body', 'text', required),
    index('records', 'conversation', 'live', 'position'),
    index('records', 'conversation', 'live', 'last_ref'),
    index('records', 'conversation', 'live', 'key_digest').where('key_digest', 'is not', null),
    table('passages')
      .addColumn('id', 'integer', serial)
      .addColumn('record', 'integer', partOf('records.id'))
      .addColumn('ref', 'integer', required),
    index('passages', 'record'),
    ofConversation('compactions')
      .addColumn('number', 'integer', required)
      .addColumn('record', 'integer', required)
      .addColumn('created_at', 'text', required)
      .addColumn('undone', 'integer', required)
      .addColumn('newest_record', 'integer', counter)
      .addColumn('was_read', 'integer', counter)
      .addColumn('triggered_by', 'text', required)
      .addColumn('utility_model', 'text', required)
      .addColumn('summarized_count', 'integer', required)
      .addColumn('receipt', 'text', required)
      .addColumn('messages', 'text')
      .addPrimaryKeyConstraint('compactions_key', ['conversation', 'number']),
    ofConversation('controls').addColumn('id', 'integer', serial).addColumn('body', 'text', required),
    index('controls', 'conversation'),
    table('project_rules')
      .addColumn('id', 'integer', serial)
      .addColumn('folder', 'text', required)
      .addColumn('digest', 'text', required)
      .addColumn('text', 'text', required)
      .addUniqueConstraint('project_rules_once', ['folder', 'digest']),
    ofConversation('threads')
      .addColumn('position', 'integer', required)
      .addColumn('body', 'text', required)
      .addPrimaryKeyConstraint('threads_key', ['conversation', 'position']),
    table('forgotten_conversations').addColumn('digest', 'text', (column) => column.primaryKey()),
    ofConversation('forgotten_entries')
      .addColumn('digest', 'text', required)
      .addColumn('position', 'integer', counter)
      .addColumn('newest_record', 'integer', counter)
      .addPrimaryKeyConstraint('forgotten_entries_key', ['conversation', 'digest']),
  ]
  for (const statement of statements) await statement.execute()
  for (const statement of searchSchema) await statement.execute(trx)
}

/** A store's version is how many of these it has had. Add to the end, and never change one that was released. */
export const MIGRATIONS = [createTables, createObservationTables, createCutTables, createServiceTables]
