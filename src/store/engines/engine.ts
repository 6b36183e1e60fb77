import type { ColumnDefinitionBuilder, RawBuilder, SelectQueryBuilder } from 'kysely'
import type { Change, ChangeListener, StopListening } from '../change.js'
import type { JobQueue } from '../job-queue.js'
import type { Queries, Tables } from '../tables.js'

/** All that differs between the databases. */
export interface Engine {
  db: Queries
  /** Makes an integer key that rises and is never used twice. */
  serial(column: ColumnDefinitionBuilder): ColumnDefinitionBuilder
  /** Holds off other processes' migrations until the transaction ends. */
  lockSchema(trx: Queries): Promise<void>
  /** Holds off other writers of the selected rows until the transaction ends. */
  locking<Table extends keyof Tables, Row>(
    query: SelectQueryBuilder<Tables, Table, Row>,
  ): SelectQueryBuilder<Tables, Table, Row>
  /** Statements that create the index, from which a passage goes when it is deleted. */
  searchSchema: RawBuilder<unknown>[]
  index(passages: readonly { id: number; terms: readonly string[] }[]): RawBuilder<unknown>
  /** Selects `passage` and `score`, where higher is better. Terms hold only letters, marks and digits. */
  matching(terms: readonly string[], need: 'all' | 'any'): RawBuilder<unknown>
  changesSchema: RawBuilder<unknown>[]
  /** Listeners in any process hear of the change once its transaction commits. */
  announce(change: Change): RawBuilder<unknown>
  listen(listener: ChangeListener): Promise<StopListening>
  openQueue(): Promise<JobQueue>
  scrub(): Promise<void>
}
