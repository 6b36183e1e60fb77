import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { figure, print, table } from '../markdown.js'
import { agentTurns } from './histories.js'
import { type Task, timeInTurn } from './timing.js'
import { transcriptOf } from './transcript.js'

const MEGABYTES = 3
const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url))
const PARSE_LINES = fileURLToPath(new URL('parse-lines.mjs', import.meta.url))

/** A failed or refused run throws, since its time would mean nothing. */
const processTask = (home: string, args: string[]): Task => ({
  warmUps: 1,
  samples: 9,
  prepare: () => () =>
    execFileSync(process.execPath, args, {
      cwd: home,
      env: { HOME: home },
      stdio: ['ignore', 'ignore', 'pipe'],
      encoding: 'utf8',
    }),
})

export async function reportCommandSpeed(): Promise<void> {
  const home = mkdtempSync(join(tmpdir(), 'threadkeep-bench-'))
  try {
    const file = join(home, 'transcript.jsonl')
    writeFileSync(file, transcriptOf(agentTurns(), MEGABYTES * 1e6))
    const [parsing = Number.NaN, command = Number.NaN] = await timeInTurn([
      processTask(home, [PARSE_LINES, file]),
      processTask(home, [CLI, 'compact', file]),
    ])
    const row = (name: string, time: number) => [name, figure(time), figure(time / parsing)]
    print(
      `### The command on a ${MEGABYTES} MB transcript`,
      "Generated in Claude Code's format. Whole processes, with Node's start, in an empty environment.",
      table(
        ['', 'ms', 'x parsing'],
        [row('A script that parses its lines', parsing), row('threadkeep compact', command)],
      ),
    )
  } finally {
    rmSync(home, { recursive: true, force: true })
  }
}
