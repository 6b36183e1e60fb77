import type { Engine } from './engines/engine.js'
import { MIGRATIONS } from './migrations.js'
import { StoreError } from './store-error.js'
import type { Queries } from './tables.js'

async function versionOf(db: Queries): Promise<number> {
  const row = await db.selectFrom('schema_version').select('version').orderBy('version', 'desc').executeTakeFirst()
  return row?.version ?? 0
}

export async function migrate(engine: Engine): Promise<void> {
  // A store that is up to date opens without a write: on a full disk, and beside a long transaction.
  if ((await versionOf(engine.db).catch(() => 0)) === MIGRATIONS.length) return
  await engine.db.transaction().execute(async (trx) => {
    await engine.lockSchema(trx)
    await trx.schema.createTable('schema_version').ifNotExists().addColumn('version', 'integer').execute()
    let version = await versionOf(trx)
    if (version > MIGRATIONS.length)
      throw new StoreError(
        `The store was written by a newer Threadkeep (version ${version} of the format; this one reads up to ${MIGRATIONS.length}). Upgrade Threadkeep.`,
      )
    for (const migration of MIGRATIONS.slice(version)) {
      await migration(trx, engine)
      await trx.insertInto('schema_version').values({ version: ++version }).execute()
    }
  })
}
