import type { Engine } from './engines/engine.js'
import type { Queries } from './tables.js'

/** Cuts are compactions, so they need only a way to find a record by its key in any conversation. */
export type CutTables = object

export async function createCutTables(trx: Queries, _engine: Engine): Promise<void> {
  await trx.schema
    .createIndex('records_by_key_anywhere')
    .on('records')
    .columns(['key_digest', 'live'])
    .where('key_digest', 'is not', null)
    .execute()
}
