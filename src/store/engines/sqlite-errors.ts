import { StoreError } from '../store-error.js'

export const PATIENCE_MS = 60_000

const BUSY = 5
const DAMAGED = 'is damaged, or is not a store. Move it away to start a new one'
/** By SQLite's primary result code. */
const CAUSES: Record<number, string> = {
  [BUSY]: `has been locked by another process for ${PATIENCE_MS / 1000} seconds`,
  8: 'is read-only',
  10: 'cannot be written or read: the disk may be full. What was stored before is kept',
  11: DAMAGED,
  13: 'cannot grow: the disk is full. What was stored before is kept',
  14: 'cannot be opened',
  26: DAMAGED,
}

const codeOf = (error: unknown): number => ((error as { errcode?: number }).errcode ?? 0) & 0xff

export const isBusy = (error: unknown): boolean => codeOf(error) === BUSY

export function explained(error: unknown, file: string): unknown {
  const cause = CAUSES[codeOf(error)]
  return cause ? new StoreError(`The store ${file} ${cause}.`) : error
}
