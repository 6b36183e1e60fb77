import type { Engine } from './engines/engine.js'
import type { Queries } from './tables.js'

export type ObservationTables = object

export async function createObservationTables(_trx: Queries, _engine: Engine): Promise<void> {}
