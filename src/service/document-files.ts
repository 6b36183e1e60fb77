import { appendFile, readdir, readFile, rm, rmdir } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { InputError } from '../core/input-error.js'
import { dataFolder, fileNameOf, PRIVATE_FILE, privateFolder, sessionsFolder } from './home.js'

export const FILES = { document: 'LIVE-COMPRESSION.md', state: 'phoenix-state.json', trustLog: 'TRUST-ERROR-LOG.md' }
export const DAILY_SYNTHESIS = 'DAILY-SYNTHESIS.md'

/** Reports a failure of the file system in the user's terms, unless its code is among `expected`. */
export const cannot =
  (action: string, path: string, expected: string[] = []) =>
  ({ code = 'unknown error' }: NodeJS.ErrnoException): undefined => {
    if (!expected.includes(code)) throw new InputError(`Cannot ${action} ${path} (${code}).`)
  }

export const NOT_THERE = ['ENOENT', 'ENOTDIR']

const readIfThere = (path: string) => readFile(path, 'utf8').catch(cannot('read', path, NOT_THERE))

/** Atomic, and for the user's eyes alone. An editor that has the file open is not disturbed unless the text changed. */
export async function writePrivately(path: string, text: string): Promise<void> {
  if ((await readIfThere(path)) === text) return
  privateFolder(dirname(path))
  // A document can be made again from the log, so it need not wait for the disk.
  await writeFileAtomic(path, text, { mode: PRIVATE_FILE, fsync: false }).catch(cannot('write', path))
}

const listOfFolders = (home = dataFolder()) => join(home, 'out-folders.jsonl')

/** Every folder that documents were ever written under. */
export async function documentFolders(home = dataFolder()): Promise<string[]> {
  const lines = (await readIfThere(listOfFolders(home)))?.split('\n') ?? []
  const listed = lines.flatMap((line): string[] => {
    try {
      return [String(JSON.parse(line))]
    } catch {
      return []
    }
  })
  return [...new Set([home, ...listed])]
}

/** The folder to write under. Any but the data folder is put on record first, so that `forget` can find what is there. */
export async function useDocumentFolder(out: string | undefined): Promise<string> {
  const folder = out === undefined ? dataFolder() : resolve(out)
  if (!(await documentFolders()).includes(folder)) {
    privateFolder(dataFolder())
    // Appending loses no other writer's line, and the break in front ends one that was half written.
    await appendFile(listOfFolders(), `\n${JSON.stringify(folder)}`, { mode: PRIVATE_FILE }).catch(
      cannot('write', listOfFolders()),
    )
  }
  return folder
}

/** Deletes a conversation's documents, and the shared ones that may quote it, wherever any were written. */
export async function removeLiveDocuments(id: string, home = dataFolder()): Promise<void> {
  for (const folder of await documentFolders(home)) {
    const own = join(sessionsFolder(folder), fileNameOf(id))
    await removeFiles(own, Object.values(FILES))
    await removeFiles(sessionsFolder(folder), [FILES.document])
    await removeFiles(folder, [DAILY_SYNTHESIS])
    // In a vault, the user may have put notes of their own beside the documents.
    await rmdir(own).catch(cannot('delete', own, [...NOT_THERE, 'ENOTEMPTY', 'EEXIST']))
  }
}

/** With the numbered copies that a writer leaves when it is killed. */
async function removeFiles(folder: string, names: string[]): Promise<void> {
  for (const name of (await readdir(folder).catch(cannot('read', folder, NOT_THERE))) ?? []) {
    const path = join(folder, name)
    if (names.includes(name.replace(/\.\d+$/, ''))) await rm(path).catch(cannot('delete', path, NOT_THERE))
  }
}
