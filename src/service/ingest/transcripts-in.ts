import { statSync } from 'node:fs'
import { InputError } from '../../core/input-error.js'
import type { Feed } from './feed.js'
import { FileFeed } from './file-feed.js'
import { isDatabase, sessionFeed, sessionSource, sessionsIn } from './opencode-database.js'

export interface Transcript {
  source: string
  /** When it was last written, in milliseconds. */
  activeAt: number
  open(): Feed
}

/** A file holds one conversation, except for OpenCode's database. There, `since` leaves out the older ones. */
export function transcriptsIn(file: string, since = 0): Transcript[] {
  const stats = statSync(file)
  if (!stats.isFile()) throw new InputError(stats.isDirectory() ? 'It is a folder.' : 'It is not a regular file.')
  if (!isDatabase(file)) return [{ source: file, activeAt: stats.mtimeMs, open: () => new FileFeed(file) }]
  return sessionsIn(file, since).map(({ id, activeAt }) => ({
    source: sessionSource(file, id),
    activeAt,
    open: () => sessionFeed(file, id),
  }))
}
