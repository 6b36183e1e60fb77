import { appendFile, readFile } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { InputError } from '../core/input-error.js'
import type { Clock } from '../core/live/markdown.js'
import { dataFolder, PRIVATE_FILE, privateFolder } from './home.js'

export const DAILY_SYNTHESIS = 'DAILY-SYNTHESIS.md'

/** In this machine's time zone. */
export const localClock: Clock = (time) => {
  const date = new Date(time)
  if (Number.isNaN(date.getTime())) return 'unknown time'
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ')
}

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

const listOfFolders = () => join(dataFolder(), 'out-folders.jsonl')

/** Every folder that documents were ever written under. */
export async function documentFolders(): Promise<string[]> {
  const lines = (await readIfThere(listOfFolders()))?.split('\n') ?? []
  const listed = lines.flatMap((line): string[] => {
    try {
      return [String(JSON.parse(line))]
    } catch {
      return []
    }
  })
  return [...new Set([dataFolder(), ...listed])]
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
