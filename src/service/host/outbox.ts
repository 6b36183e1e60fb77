import { appendFileSync, existsSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileNameOf, PRIVATE_FILE, privateFolder, sessionsFolder } from '../home.js'

/** Beside a conversation's documents, so that `forget` takes them too. */
export const HOST_FILES = { notices: '.notices', summary: '.summary', compacted: '.compacted', told: '.told' }

type Box = Exclude<keyof typeof HOST_FILES, 'told'>

const fileOf = (id: string, box: Box) => join(sessionsFolder(), fileNameOf(id), HOST_FILES[box])

/** Leaves lines for a later hook. One that runs in the background cannot show anything itself. */
export function leave(id: string, box: Box, lines: readonly string[]): void {
  if (lines.length === 0) return
  const file = fileOf(id, box)
  privateFolder(dirname(file))
  appendFileSync(file, `${lines.join('\n')}\n`, { mode: PRIVATE_FILE })
}

/** What was left, if anything. It is given once. */
export function take(id: string, box: Box): string | undefined {
  const file = fileOf(id, box)
  if (!existsSync(file)) return undefined
  // Moved aside first, so that a line that is left meanwhile waits for the next taker.
  const taken = `${file}.${process.pid}`
  renameSync(file, taken)
  const text = readFileSync(taken, 'utf8').trimEnd()
  rmSync(taken)
  return text
}
