import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { build } from 'esbuild'
import { afterAll, expect, it, onTestFinished } from 'vitest'
import { openConversation } from '../../src/node.js'
import { storeFile } from '../../src/service/home.js'
import { ROOT, scratchFolder } from '../support/command.js'

// Inside the package, so that the bundle finds its dependencies.
mkdirSync(join(ROOT, 'node_modules/.cache'), { recursive: true })
const built = mkdtempSync(join(ROOT, 'node_modules/.cache/writer-'))
const WRITER = join(built, 'writer.mjs')
afterAll(() => rmSync(built, { recursive: true }))
await build({
  entryPoints: [join(ROOT, 'test/durability/writer.ts')],
  outfile: WRITER,
  bundle: true,
  format: 'esm',
  platform: 'node',
  external: ['@photostructure/sqlite', 'write-file-atomic'],
})

interface Run {
  count: number
  padding?: number
  /** Milliseconds after its first acknowledgement. */
  killAfter?: number
  /** In blocks of 512 bytes. */
  largestFile?: number
}

async function write(home: string, name: string, { count, padding = 10, killAfter, largestFile }: Run) {
  const script = `${largestFile ? `ulimit -f ${largestFile};` : ''} exec "$@"`
  const args = [process.execPath, WRITER, home, name, String(count), String(padding)]
  const child = spawn('/bin/sh', ['-c', script, 'sh', ...args], { env: { HOME: home } })
  const output = { stdout: '', stderr: '' }
  for (const stream of ['stdout', 'stderr'] as const)
    child[stream].on('data', (data) => {
      output[stream] += data
    })
  if (killAfter !== undefined) child.stdout.once('data', () => setTimeout(() => child.kill('SIGKILL'), killAfter))
  const [code, signal] = await once(child, 'close')
  return { code, signal, error: output.stderr, acknowledged: output.stdout.split('\n').slice(0, -1) }
}

/** Checks that the store is sound and holds only whole pairs, each once, and returns their names. */
async function storedPairs(home: string): Promise<Set<string>> {
  const conversation = await openConversation<{ content: string }>('shared', { home })
  const names = (await conversation.context()).map(({ content }) => content.split(' ', 1)[0] ?? '')
  const pairs = new Set(names)
  expect(names).toEqual([...pairs].flatMap((name) => [name, name]))
  expect((await conversation.recall(names.length)).parts[0]?.text).toContain(names.at(-1))
  await conversation.close()
  const database = new DatabaseSync(storeFile(home))
  expect(database.prepare('pragma integrity_check').get().integrity_check).toBe('ok')
  database.close()
  return pairs
}

it('loses nothing when eight processes create a store and write to it at once', async () => {
  const home = scratchFolder()
  const runs = await Promise.all(Array.from({ length: 8 }, (_, index) => write(home, `w${index}`, { count: 100 })))
  expect(runs.map(({ code, error }) => [code, error])).toEqual(Array(8).fill([0, '']))
  expect((await storedPairs(home)).size).toBe(800)
})

it('loses nothing acknowledged in 200 kills', async () => {
  const home = scratchFolder()
  const acknowledged: string[] = []
  for (let kill = 0; kill < 200; kill += 2) {
    const writers = [kill, kill + 1].map((n) => write(home, `w${n}`, { count: 1e9, padding: 2000, killAfter: n % 23 }))
    for (const run of await Promise.all(writers)) {
      expect([run.signal, run.error]).toEqual(['SIGKILL', ''])
      acknowledged.push(...run.acknowledged)
    }
  }
  const stored = await storedPairs(home)
  expect(acknowledged.filter((name) => !stored.has(name))).toEqual([])
})

// Where mounting is not allowed, both run under the limit.
it.each(['small disk', 'file size limit'])(
  'explains a %s, keeps what was acknowledged, and goes on once there is room',
  async (cause) => {
    const home = scratchFolder()
    const mount = (options: string) => spawnSync('mount', ['-t', 'tmpfs', '-o', options, 'tmpfs', home]).status === 0
    const isMounted = cause === 'small disk' && mount('size=2m')
    if (isMounted) onTestFinished(() => void spawnSync('umount', ['--lazy', home]))
    const full = await write(home, 'full', { count: 1000, padding: 5000, largestFile: isMounted ? undefined : 4096 })
    expect(full.error).toMatch(/^The store .* disk (is|may be) full\. What was stored before is kept\.$/)
    expect(full.acknowledged.length).toBeGreaterThan(0)
    expect([...(await storedPairs(home))]).toEqual(full.acknowledged)
    if (isMounted) mount('remount,size=32m')
    expect(await write(home, 'later', { count: 1 })).toMatchObject({ code: 0, acknowledged: ['later-0'] })
  },
)
