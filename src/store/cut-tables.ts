import type { Engine } from './engines/engine.js'
import type { Queries } from './tables.js'

export type CutTables = object

export async function createCutTables(_trx: Queries, _engine: Engine): Promise<void> {}
