import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import type { DatabaseSyncInstance, StatementSyncInstance } from '@photostructure/sqlite'
import { CompiledQuery, type DatabaseConnection, type Driver, type QueryResult } from 'kysely'
import { explained, isBusy, PATIENCE_MS } from './sqlite-errors.js'

const STATEMENTS_KEPT = 200

/**
 * One connection, used by one caller at a time. It waits for a lock by sleeping: SQLite's own timeout blocks the
 * thread, and with it any other connection of this process that holds the lock.
 */
export class SqliteDriver implements Driver, DatabaseConnection {
  readonly #statements = new Map<string, StatementSyncInstance>()
  #queue: Promise<void> = Promise.resolve()
  #release = () => {}

  constructor(
    private readonly database: DatabaseSyncInstance,
    private readonly file: string,
  ) {}

  async init(): Promise<void> {}

  async acquireConnection(): Promise<DatabaseConnection> {
    const turn = this.#queue
    let release = () => {}
    this.#queue = new Promise((resolve) => {
      release = resolve
    })
    await turn
    this.#release = release
    return this
  }

  async releaseConnection(): Promise<void> {
    this.#release()
  }

  async beginTransaction(): Promise<void> {
    // Whoever read last may now compute for seconds. That must not happen while this holds every process's write lock.
    await nextTurn()
    await this.executeQuery(CompiledQuery.raw('begin immediate'))
  }

  async commitTransaction(): Promise<void> {
    await this.executeQuery(CompiledQuery.raw('commit'))
  }

  async rollbackTransaction(): Promise<void> {
    // On a full disk SQLite has rolled back already.
    if (this.database.isTransaction) this.database.exec('rollback')
  }

  async destroy(): Promise<void> {
    await this.#queue
    if (!this.database.isOpen) return
    // The binding holds the file until its statements are collected, so SQLite's own checkpoint on closing is late.
    this.#statements.clear()
    try {
      this.database.exec('pragma wal_checkpoint(truncate)')
    } catch {
      // On a full disk the write-ahead log stays, and loses nothing.
    }
    this.database.close()
    // Collected statements are only freed between turns of the event loop.
    await nextTurn()
  }

  async executeQuery<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
    const deadline = Date.now() + PATIENCE_MS
    for (;;) {
      try {
        return { rows: this.#prepared(query.sql).all(...query.parameters) }
      } catch (error) {
        if (!isBusy(error) || Date.now() > deadline) throw explained(error, this.file)
        await sleep(1 + Math.random() * 10)
      }
    }
  }

  async *streamQuery<Row>(query: CompiledQuery): AsyncIterableIterator<QueryResult<Row>> {
    yield await this.executeQuery<Row>(query)
  }

  #prepared(sql: string): StatementSyncInstance {
    const statement = this.#statements.get(sql) ?? this.database.prepare(sql)
    // A pragma may do its work while it is prepared.
    if (sql.startsWith('pragma')) return statement
    // Inserts of many rows come in every length, and must not crowd out the statements in daily use.
    this.#statements.delete(sql)
    this.#statements.set(sql, statement)
    const [leastRecent = ''] = this.#statements.keys()
    if (this.#statements.size > STATEMENTS_KEPT) this.#statements.delete(leastRecent)
    return statement
  }
}
