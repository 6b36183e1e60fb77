import { type Kysely, sql } from 'kysely'
import type { Engine } from './engines/engine.js'
import { indexRecords } from './search.js'
import type { LogRecord } from './store.js'
import { StoreError } from './store-error.js'
import { fromJson, type Queries } from './tables.js'

type Row = Record<string, unknown>
type Untyped = Kysely<Record<string, Row>>

/** Each database has an index and a version of its own. */
const NOT_COPIED = /^(?:sqlite_|search(?:_|$)|(?:passages|changes|schema_version)$)/
/** A record can have megabytes. */
const BATCH_ROWS = 100

/**
 * Copies a SQLite store into an empty PostgreSQL one, all or nothing, and returns each table's count of rows. The tables
 * come from SQLite's catalogue, so none can be missed. The source's writers wait meanwhile, and it is not changed.
 */
export function copyStore(sqlite: Engine, postgres: Engine): Promise<Record<string, number>> {
  return sqlite.db.transaction().execute((from) =>
    postgres.db.transaction().execute(async (to) => {
      // In the order of their creation, a table comes after those that it refers to.
      const catalogue = sql<{ name: string }>`select name from sqlite_master where type = 'table' order by rowid`
      const tables = (await catalogue.execute(from)).rows
        .map(({ name }) => name)
        .filter((name) => !NOT_COPIED.test(name))
      await sql`lock table ${sql.join(tables.map((name) => sql.table(name)))} in exclusive mode`.execute(to)
      // A node that was started once on the new database has made itself a key.
      for (const table of tables.filter((name) => name !== 'api_keys'))
        if ((await sql`select 1 from ${sql.table(table)} limit 1`.execute(to)).rows.length > 0)
          throw new StoreError(`The PostgreSQL store is not empty: it has ${table}. Nothing was copied.`)
      const counts: Record<string, number> = {}
      for (const table of tables) counts[table] = await copyTable(from, to, table, postgres)
      await continueSerials(to, tables)
      await sql`analyze ${sql.join([...tables, 'passages', 'search'].map((name) => sql.table(name)))}`.execute(to)
      return counts
    }),
  )
}

async function copyTable(from: Queries, to: Queries, table: string, postgres: Engine): Promise<number> {
  for (let [count, last] = [0, 0]; ; ) {
    const { rows } = await sql<Row & { row_id: number }>`
      select rowid as row_id, * from ${sql.table(table)} where rowid > ${last} order by rowid limit ${BATCH_ROWS}`.execute(
      from,
    )
    if (rows.length === 0) return count
    await (to as unknown as Untyped)
      .insertInto(table)
      .values(rows.map(({ row_id: _, ...row }) => row))
      .execute()
    if (table === 'records')
      await indexRecords(
        postgres,
        to,
        rows.map(({ id, body }) => ({ id: id as number, entries: fromJson<LogRecord>(body as string).entries })),
      )
    count += rows.length
    last = rows.at(-1)?.row_id ?? last
  }
}

/** Rows came with their ids, which PostgreSQL would otherwise give out again. */
async function continueSerials(to: Queries, tables: readonly string[]): Promise<void> {
  const { rows } = await sql<{ table_name: string; column_name: string }>`
    select table_name, column_name from information_schema.columns
    where table_schema = current_schema() and is_identity = 'YES'`.execute(to)
  for (const { table_name: table, column_name: column } of rows.filter(({ table_name }) => tables.includes(table_name)))
    await sql`select setval(pg_get_serial_sequence(${table}, ${column}), max(${sql.ref(column)})) from ${sql.table(table)}`.execute(
      to,
    )
}
