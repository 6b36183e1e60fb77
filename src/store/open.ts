import type { PoolConfig } from 'pg'
import { apiKeys } from './api-keys.js'
import { append } from './append.js'
import { channels } from './channels.js'
import { compactions } from './compactions.js'
import { controls } from './controls.js'
import { conversations, transact } from './conversations.js'
import { cuts } from './cuts.js'
import type { Engine } from './engines/engine.js'
import { postgresEngine } from './engines/postgres.js'
import { sqliteEngine } from './engines/sqlite.js'
import { forgetControl, forgetConversation, forgetEntry } from './forget.js'
import { migrate } from './migrate.js'
import { observations } from './observations.js'
import { records } from './records.js'
import { search } from './search.js'
import { sharedSettings } from './shared-settings.js'
import type { Store } from './store.js'
import { threads } from './threads.js'
import { tree } from './tree.js'

/** Opens or creates a SQLite store. `file` may be `:memory:`. */
export const openStore = async (file: string): Promise<Store> => storeOn(await sqliteEngine(file))

export const openPostgresStore = async (config: PoolConfig): Promise<Store> => storeOn(await postgresEngine(config))

export async function storeOn(engine: Engine): Promise<Store> {
  try {
    await migrate(engine)
  } catch (error) {
    await engine.db.destroy()
    throw error
  }
  return assemble(engine)
}

function assemble(engine: Engine): Store {
  return {
    ...channels(engine),
    ...tree(engine),
    ...apiKeys(engine),
    ...sharedSettings(engine),
    ...conversations(engine),
    ...records(engine),
    ...cuts(engine),
    ...observations(engine),
    ...controls(engine),
    ...threads(engine),
    ...compactions(engine),
    append: (id, records, options) => append(engine, id, records, options),
    search: (query, range) => search(engine, query, range),
    async forget(id, ifIdleSince) {
      const isGone = await forgetConversation(engine, id, ifIdleSince)
      if (isGone) await engine.announce({ type: 'deleted', conversation: id }).execute(engine.db)
      return isGone
    },
    forgetEntry: (id, ref) => forgetEntry(engine, id, ref),
    forgetControl: (id, text) => forgetControl(engine, id, text),
    scrub: engine.scrub,
    atomically: (work) => transact(engine, (db) => work(assemble({ ...engine, db }))),
    openQueue: engine.openQueue,
    listen: engine.listen,
    close: () => engine.db.destroy(),
  }
}
