import { createHash } from 'node:crypto'
import type { HostFormat } from '../../formats/format-name.js'

/** A session as its host names it. */
export interface SessionRef {
  host: HostFormat
  sessionId: string
  /** Its transcript, or OpenCode's database. It need not exist yet. */
  transcript: string
}

const PLAIN_ID = /^[\w-]{1,100}$/

export const shortHash = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 12)

/** The session's id in the store. */
export const conversationId = ({ host, sessionId }: { host: string; sessionId: string }): string =>
  `${host}-${PLAIN_ID.test(sessionId) ? sessionId : shortHash(sessionId)}`
