import type { PoolConfig } from 'pg'
import { append } from './append.js'
import { compactions } from './compactions.js'
import { controls } from './controls.js'
import { conversations } from './conversations.js'
import { cuts } from './cuts.js'
import type { Engine } from './engines/engine.js'
import { postgresEngine } from './engines/postgres.js'
import { sqliteEngine } from './engines/sqlite.js'
import { forgetControl, forgetConversation, forgetEntry } from './forget.js'
import { migrate } from './migrate.js'
import { observations } from './observations.js'
import { records } from './records.js'
import { search } from './search.js'
import type { Store } from './store.js'
import { threads } from './threads.js'

/** Opens or creates a SQLite store. `file` may be `:memory:`. */
export const openStore = async (file: string): Promise<Store> => storeOn(await sqliteEngine(file))

export const openPostgresStore = async (config: PoolConfig): Promise<Store> => storeOn(await postgresEngine(config))

export async function storeOn(engine: Engine): Promise<Store> {
  const close = () => engine.db.destroy()
  try {
    await migrate(engine)
  } catch (error) {
    await close()
    throw error
  }
  return {
    ...conversations(engine),
    ...records(engine),
    ...cuts(engine),
    ...observations(engine),
    ...controls(engine),
    ...threads(engine),
    ...compactions(engine),
    append: (id, records, options) => append(engine, id, records, options),
    search: (query, range) => search(engine, query, range),
    forget: (id, ifIdleSince) => forgetConversation(engine, id, ifIdleSince),
    forgetEntry: (id, ref) => forgetEntry(engine, id, ref),
    forgetControl: (id, text) => forgetControl(engine, id, text),
    scrub: engine.scrub,
    close,
  }
}
