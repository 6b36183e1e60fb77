import { type Fields, string } from '../../json.js'

/** A compaction that a host made, as its transcript records it. */
export interface NativeCompaction {
  /** How many records came before it. */
  after: number
  /** In milliseconds since 1970. */
  time?: number
  trigger?: 'auto' | 'manual'
  /** `isEstimate` where it is the gap between two records, and not the host's own figure. */
  wait?: { ms: number; isEstimate: boolean }
  tokensBefore?: number
  summary: string
  /** The summary is there, but only the provider can read it. */
  isEncrypted?: boolean
  /** What else the model was given afterwards, such as recent messages and files, in any shape. */
  kept: unknown[]
}

export type FindCompactions = (records: readonly Fields[]) => NativeCompaction[]

export const number = (value: unknown): number | undefined =>
  typeof value === 'number' && value > 0 ? value : undefined

export const timeOf = (record: Fields | undefined): number | undefined =>
  number(Date.parse(string(record?.timestamp) ?? ''))

/** A longer gap is the user's absence, or a machine that slept. */
const LONGEST_WAIT_MS = 15 * 60_000

export function gapBetween(start: Fields | undefined, end: Fields): NativeCompaction['wait'] {
  const ms = (timeOf(end) ?? Number.NaN) - (timeOf(start) ?? Number.NaN)
  return ms >= 0 && ms <= LONGEST_WAIT_MS ? { ms, isEstimate: true } : undefined
}
