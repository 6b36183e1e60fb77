import type { Draft } from '../draft.js'
import type { Fields } from '../json.js'
import type { Changes } from './draft-log.js'

/** What a transcript says about itself. */
export interface About {
  /** The host's own id for the session. */
  sessionId?: string
  title?: string
  isSubagent?: boolean
  /** The size of the context at the last reply, as the host reported it. Absent after a compaction. */
  contextTokens?: number
  /** The window that the host uses, where that may be less than the model's. */
  window?: number
}

/** Reads a host's transcript a record at a time, and keeps none of the records. */
export interface TranscriptReader {
  push(record: Fields): void
  /** The live path so far. It can be asked for at any point; a later record, such as a rewind, may shorten it. */
  drafts(): Draft[]
  /** How the live path differs since the last call, at the cost of that difference. Places hold only what changed. */
  changes(): Changes
  /** The model that answered last. */
  readonly model: string | undefined
  readonly about: About
}
