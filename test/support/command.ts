import { spawnSync } from 'node:child_process'
import { mkdtempSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { onTestFinished } from 'vitest'
import { removeScratch } from './remove-scratch.js'

export const ROOT = fileURLToPath(new URL('../..', import.meta.url))
export const CLI = join(ROOT, 'dist/cli.js')

/** A folder that is removed when the test ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'threadkeep é '))
  onTestFinished(() => removeScratch(folder))
  return folder
}

/** Runs the built command in `home`, with nothing of the real environment. */
export function threadkeep(home: string, args: string[], input?: string, cli = CLI) {
  const env = { HOME: home, THREADKEEP_HOME: join(home, 'data') }
  const { status, stdout, stderr } = spawnSync(process.execPath, [cli, ...args], {
    cwd: home,
    env,
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  })
  return { status, stdout, stderr }
}
