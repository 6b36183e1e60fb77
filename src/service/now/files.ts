import { join } from 'node:path'
import { dataFolder, fileNameOf } from '../home.js'

/** What is kept for a conversation: its snapshot, and the small files by which processes pass a request on. */
export const NOW_FILES = ['json', 'request', 'offer', 'warned', 'capsule'] as const
export type NowFile = (typeof NOW_FILES)[number]

export const compactionFolder = (home = dataFolder()): string => join(home, 'compaction')

export const nowFile = (id: string, kind: NowFile, home?: string): string =>
  join(compactionFolder(home), `${fileNameOf(id)}.${kind}`)

export const notesFolder = (id: string, home = dataFolder()): string => join(home, 'vault', fileNameOf(id))
