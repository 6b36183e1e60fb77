import { join } from 'node:path'
import { useDocumentFolder } from '../document-files.js'
import { privateFolder, sessionsFolder } from '../home.js'

/** Where the last active conversation's document will be. Its folder is made now, so that a bad one fails at once. */
export const latestDocument = async (out: string | undefined): Promise<string> =>
  join(privateFolder(sessionsFolder(await useDocumentFolder(out))), 'LIVE-COMPRESSION.md')
