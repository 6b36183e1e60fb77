import { StoreError } from '../store-error.js'

export const PATIENCE_MS = 60_000

const BUSY = 'database is locked'
const DAMAGED = 'is damaged, or is not a store. Move it away to start a new one'
/** By SQLite's message, since the binding leaves the result code out of some errors. */
const CAUSES: Record<string, string> = {
  [BUSY]: `has been locked by another process for ${PATIENCE_MS / 1000} seconds`,
  'attempt to write a readonly database': 'is read-only',
  'disk I/O error': 'cannot be written or read: the disk may be full. What was stored before is kept',
  'database or disk is full': 'cannot grow: the disk is full. What was stored before is kept',
  'database disk image is malformed': DAMAGED,
  'file is not a database': DAMAGED,
  'unable to open database file': 'cannot be opened',
}

export const isBusy = (error: unknown): boolean => (error as Error).message === BUSY

export function explained(error: unknown, file: string): unknown {
  const cause = CAUSES[(error as Error).message]
  return cause ? new StoreError(`The store ${file} ${cause}.`) : error
}
