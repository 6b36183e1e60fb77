import { closeSync, existsSync, openSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { DatabaseSync } from '@photostructure/sqlite'
import { Kysely, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler, sql } from 'kysely'
import { memoryQueue } from '../job-queue.js'
import { StoreError } from '../store-error.js'
import type { Queries, Tables } from '../tables.js'
import type { Engine } from './engine.js'
import { clearChanges, sqliteChanges } from './sqlite-changes.js'
import { SqliteDriver } from './sqlite-driver.js'
import { PATIENCE_MS } from './sqlite-errors.js'

const PRAGMAS = ['journal_mode = wal', 'synchronous = full', 'secure_delete = on', 'foreign_keys = on']

export async function sqliteEngine(file: string): Promise<Engine> {
  const driver = new SqliteDriver(connect(file), file)
  const db = new Kysely<Tables>({
    dialect: {
      createDriver: () => driver,
      createAdapter: () => new SqliteAdapter(),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createIntrospector: (db) => new SqliteIntrospector(db),
    },
  })
  try {
    for (const pragma of PRAGMAS) await sql.raw(`pragma ${pragma}`).execute(db)
  } catch (error) {
    await db.destroy()
    throw error
  }
  return {
    db,
    ...sqliteChanges(db),
    openQueue: async () => memoryQueue(),
    serial: (column) => column.primaryKey().autoIncrement(),
    // Every transaction holds the one write lock from its start.
    lockSchema: async () => {},
    locking: (query) => query,
    searchSchema: [
      sql`create virtual table search using fts5(terms, content = '', contentless_delete = 1, tokenize = 'ascii')`,
      sql`create trigger unindex after delete on passages begin delete from search where rowid = old.id; end`,
    ],
    index(passages) {
      const rows = passages.map(({ id, terms }) => sql`(cast(${id} as integer), ${terms.join(' ')})`)
      return sql`insert into search (rowid, terms) values ${sql.join(rows)}`
    },
    matching(terms, need) {
      const query = terms.map((term) => `"${term}"`).join(need === 'all' ? ' AND ' : ' OR ')
      return sql`select rowid as passage, -bm25(search) as score from search where search match ${query}`
    },
    async scrub() {
      await clearChanges(db)
      // The index only marks deleted terms until it is merged, and moved rows leave copies in a page's free space.
      await sql`insert into search (search) values ('optimize')`.execute(db)
      await sql`vacuum`.execute(db)
      await emptyWriteAheadLog(db, file)
    },
  }
}

function connect(file: string) {
  try {
    // SQLite gives the write-ahead log this file's mode. Closing a file that is in use would drop this process's locks.
    if (file !== ':memory:' && !existsSync(file)) closeSync(openSync(file, 'a', 0o600))
    return new DatabaseSync(file, { timeout: 0 })
  } catch (error) {
    throw new StoreError(`The store ${file} cannot be opened: ${(error as Error).message}.`)
  }
}

async function emptyWriteAheadLog(db: Queries, file: string): Promise<void> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(20)) {
    const { rows } = await sql<{ busy: number }>`pragma wal_checkpoint(truncate)`.execute(db)
    if (!rows[0]?.busy) return
  }
  throw new StoreError(`Another process keeps reading the store, so forgotten text may remain in ${file}-wal.`)
}
