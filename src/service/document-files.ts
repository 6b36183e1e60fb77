import { appendFile, mkdir, readFile } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import type { Clock } from '../core/live/markdown.js'
import { dataFolder } from './home.js'

export const DAILY_SYNTHESIS = 'DAILY-SYNTHESIS.md'

/** In this machine's time zone. */
export const localClock: Clock = (time) => {
  const date = new Date(time)
  if (Number.isNaN(date.getTime())) return 'unknown time'
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ')
}

export async function readIfThere(path: string): Promise<string | undefined> {
  try {
    return await readFile(path, 'utf8')
  } catch (error) {
    if (/^ENO(?:ENT|TDIR)$/.test((error as NodeJS.ErrnoException).code ?? '')) return undefined
    throw error
  }
}

/** Atomic, and for the user's eyes alone. An editor that has the file open is not disturbed unless the text changed. */
export async function writePrivately(path: string, text: string): Promise<void> {
  if ((await readIfThere(path)) === text) return
  await mkdir(dirname(path), { recursive: true, mode: 0o700 })
  // A document can be made again from the log, so it need not wait for the disk.
  await writeFileAtomic(path, text, { mode: 0o600, fsync: false })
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
    await mkdir(dataFolder(), { recursive: true, mode: 0o700 })
    // Appending loses no other writer's line, and the break in front ends one that was half written.
    await appendFile(listOfFolders(), `\n${JSON.stringify(folder)}`, { mode: 0o600 })
  }
  return folder
}
