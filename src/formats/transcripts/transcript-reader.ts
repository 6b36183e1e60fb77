import type { Draft } from '../draft.js'
import type { Fields } from '../json.js'

/** Reads a host's transcript a record at a time, and keeps none of the records. */
export interface TranscriptReader {
  push(record: Fields): void
  /** The live path so far. It can be asked for at any point; a later record, such as a rewind, may shorten it. */
  drafts(): Draft[]
  /** The model that answered last. */
  readonly model: string | undefined
}
