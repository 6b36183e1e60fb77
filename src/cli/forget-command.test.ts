import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { scratchFolder, threadkeep } from '../../test/support/command.js'
import { linesOf, prompt, reply } from '../../test/support/transcripts.js'

function ingested(words = 'Never push to the main branch.') {
  const home = scratchFolder()
  const vault = join(home, 'vault')
  const run = (...args: string[]) => threadkeep(home, args)
  const ingest = (digit: string, text: string, out = vault) => {
    const file = join(home, `${digit.repeat(8)}-0000-0000-0000-000000000000.jsonl`)
    writeFileSync(file, linesOf('claude-code', [prompt(text), reply('Understood.')]).join(''))
    return run('ingest', file, '--out', out).stdout.trim()
  }
  /** The files of Threadkeep's own that have the secret in their bytes. */
  const leaks = () =>
    [join(home, 'data'), vault]
      .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
      .filter((each) => each.isFile() && /echidna/i.test(readFileSync(join(each.parentPath, each.name), 'latin1')))
      .map(({ name }) => name)
  return { home, vault, run, ingest, leaks, id: ingest('1', words) }
}

it.each([
  ['2', ['pin ECHIDNA']],
  ['pin-2', ['pin ECHIDNA']],
  ['rule-2', ['correct add Ask ECHIDNA.', 'promote rule-2', 'correct lift rule-2']],
  ['rule-2', ['correct reword rule-1 Ask ECHIDNA.', 'correct drop rule-2']],
])('erases the control at %s after %j', (what, commands) => {
  const { run, id, leaks } = ingested()
  for (const command of commands) expect(run(...command.split(' ')).status).toBe(0)
  expect(leaks()).toContain('store.db')
  expect(run('forget', id, what).status).toBe(0)
  expect(leaks()).toEqual([])
  expect(run('ledger').stdout).toContain('Never push')
})

it('erases a dropped pin, and keeps the one that took over its id', () => {
  const { run, id, leaks } = ingested()
  for (const command of ['pin ECHIDNA', 'pin Kept', 'correct drop pin-2']) run(...command.split(' '))
  expect(run('forget', id, 'pin-2').stdout).toContain('Another item has that id too')
  expect([leaks(), run('recall', '2').stdout]).toEqual([[], expect.stringContaining('Kept')])
  expect(run('forget', id, 'rule-1').stderr).toContain('Forget its entry, 1.')
  expect(run('forget', id, 'pin-9').stderr).toContain('no item "pin-9"')
})

it("erases a promoted rule from the project's other documents", () => {
  const { run, id, ingest, leaks } = ingested('Never deploy to ECHIDNA.')
  run('promote', 'rule-1')
  ingest('2', 'Rename the tax module.')
  expect(leaks().filter((name) => name === 'phoenix-state.json')).toHaveLength(2)
  run('forget', id, '1')
  expect(leaks()).toEqual([])
})

// A link to itself and a folder in a file's place fail for root too, which permissions do not.
it('cleans all that it can, and says what it could not', () => {
  const { home, vault, run, id, ingest, leaks } = ingested('Never deploy to ECHIDNA.')
  const [loop, stuck] = [join(home, 'loop'), join(vault, 'sessions', id, 'LIVE-COMPRESSION.md')]
  ingest('2', 'Rename the tax module.', loop)
  for (const path of [loop, stuck]) rmSync(path, { recursive: true })
  symlinkSync(loop, loop)
  mkdirSync(stuck)
  const { status, stderr } = run('forget', id)
  expect([status, leaks()]).toEqual([2, []])
  for (const part of ['was erased from the store', stuck, `${loop} (ELOOP).`]) expect(stderr).toContain(part)
})

it('keeps no record of a folder that could not be created', () => {
  const { home, run, id, ingest } = ingested()
  const loop = join(home, 'loop')
  symlinkSync(loop, loop)
  ingest('2', 'Rename the tax module.', join(loop, 'vault'))
  expect([existsSync(loop), run('forget', id).status]).toEqual([false, 0])
})
