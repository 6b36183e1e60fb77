import { Kysely, PostgresDialect, sql } from 'kysely'
import type { PoolConfig } from 'pg'
import type { Queries, Tables } from '../tables.js'
import type { Engine } from './engine.js'
import { postgresChanges } from './postgres-changes.js'
import { postgresQueue } from './postgres-queue.js'

/** Any number that other users of the database are unlikely to pick. */
const SCHEMA_LOCK = 0x746b6570
const LISTENER_PATIENCE_MS = 10_000

async function lockSchema(trx: Queries): Promise<void> {
  await sql`select pg_advisory_xact_lock(${SCHEMA_LOCK})`.execute(trx)
}

export async function postgresEngine(config: PoolConfig): Promise<Engine> {
  const { Client, Pool } = await import('pg')
  const pool = new Pool(config)
  // Unheard, a dropped connection would end the process. Its query fails, and the pool opens another for the next.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}))
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) })
  return {
    db,
    ...postgresChanges(() => new Client({ ...config, query_timeout: LISTENER_PATIENCE_MS })),
    // Nodes that start together would each create pg-boss's schema, and all but one would fail.
    openQueue: () => db.transaction().execute((trx) => lockSchema(trx).then(() => postgresQueue(pool))),
    serial: (column) => column.primaryKey().generatedByDefaultAsIdentity(),
    lockSchema,
    locking: (query) => query.forUpdate(),
    searchSchema: [
      sql`create table search (passage integer primary key references passages on delete cascade, terms tsvector not null)`,
      sql`create index search_by_term on search using gin (terms)`,
    ],
    // Casts bypass PostgreSQL's parser, so that the terms are the same as in SQLite.
    index(passages) {
      const vectorOf = (terms: readonly string[]) => terms.map((term, index) => `'${term}':${index + 1}`).join(' ')
      const rows = passages.map(({ id, terms }) => sql`(${id}, ${vectorOf(terms)}::tsvector)`)
      return sql`insert into search (passage, terms) values ${sql.join(rows)}`
    },
    matching(terms, need) {
      const query = sql`${terms.map((term) => `'${term}'`).join(need === 'all' ? ' & ' : ' | ')}::tsquery`
      return sql`select passage, ts_rank(terms, ${query}, 1) as score from search where terms @@ ${query}`
    },
    async scrub() {
      await sql`vacuum conversations, records, search, compactions, controls, project_rules, threads, observations, channels`.execute(
        db,
      )
    },
  }
}
