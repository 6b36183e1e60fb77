import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest'
import { scratchFolder, threadkeep } from '../../test/support/command.js'
import { type Script, say, shell, user } from '../../test/support/histories/index.js'
import { task, timedEntries } from '../../test/support/live.js'
import { foldLog } from '../core/ledger/fold.js'
import { openStore } from '../store/open.js'
import type { Store } from '../store/store.js'
import { writeDailySynthesis } from './daily.js'
import { removeLiveDocuments } from './document-files.js'
import { privateFolder, storeFile } from './home.js'
import { type LiveDocumentOptions, writeLiveDocuments } from './live-documents.js'
import { writeSetting } from './settings.js'
import { loadConversation } from './stored.js'

const REFUNDS = task('Fix the rounding of partial refunds.', ['src/refund.ts'], 'Refunds round once now.')
let home: string
let data: string
let store: Store

beforeEach(async () => {
  home = scratchFolder()
  data = privateFolder(join(home, 'data'))
  vi.stubEnv('THREADKEEP_HOME', data)
  vi.stubEnv('TZ', 'Asia/Tokyo')
  store = await openStore(storeFile())
})
afterEach(async () => {
  await store.close()
  vi.unstubAllEnvs()
})

const read = (...path: string[]) => readFileSync(join(...path), 'utf8')

async function append(id: string, script: Script, start?: string) {
  await store.create({ id, format: 'claude-code' })
  await store.append(
    id,
    timedEntries(script, start).map(({ message: _, ...entry }) => ({ entries: [entry] })),
  )
}

async function write(id: string, options: Partial<LiveDocumentOptions> = {}) {
  const { info, conversation } = await loadConversation(store, id)
  return writeLiveDocuments({ store, info, fold: foldLog(conversation.entries), isLatest: true, ...options })
}

describe('live documents', () => {
  beforeEach(() => append('shop', REFUNDS))

  it('are private, in local time, and written only when they change', async () => {
    const { document } = await write('shop')
    const folder = dirname(document)
    expect(readdirSync(folder).sort()).toEqual(['LIVE-COMPRESSION.md', 'TRUST-ERROR-LOG.md', 'phoenix-state.json'])
    expect([statSync(folder).mode & 0o777, statSync(document).mode & 0o777]).toEqual([0o700, 0o600])
    expect(read(document)).toContain('**Updated:** 2026-03-02 18:')
    const { ino } = statSync(document)
    await write('shop')
    expect(statSync(document).ino).toBe(ino)
  })

  it('share a document only for the latest conversation', async () => {
    await append('other', REFUNDS)
    const { document } = await write('shop')
    await write('other', { isLatest: false })
    expect(read(data, 'sessions', 'LIVE-COMPRESSION.md')).toBe(read(document))
  })

  it('flag a filling window only where the window is known', async () => {
    const isFlagged = async (options: Partial<LiveDocumentOptions>) =>
      (await write('shop', options)).flags.some(({ kind }) => kind === 'compression risk')
    expect(await isFlagged({ model: 'gpt-4o', contextTokens: 125_000 })).toBe(true)
    expect(await isFlagged({ model: 'gpt-4o', contextTokens: 300_000 })).toBe(false)
    expect(await isFlagged({ model: 'no-such-model', contextTokens: 125_000 })).toBe(false)
    writeSetting('window', 1_000_000)
    expect(await isFlagged({ model: 'gpt-4o', contextTokens: 125_000 })).toBe(false)
  })

  it("are removed from every folder, and the user's own notes are not", async () => {
    const out = join(home, 'vault')
    const documents = [await write('shop'), await write('shop', { out }), await writeDailySynthesis(store, { out })]
    const note = join(out, 'sessions', 'shop', 'mine.md')
    writeFileSync(note, 'mine')
    await removeLiveDocuments(['shop'])
    expect(documents.filter(({ document }) => existsSync(document))).toEqual([])
    expect(readdirSync(join(data, 'sessions'))).toEqual([])
    expect(readdirSync(join(out, 'sessions'), { recursive: true })).toEqual(['shop', join('shop', 'mine.md')])
  })

  it('say so when a folder cannot be written in', async () => {
    writeFileSync(join(home, 'file'), '')
    await expect(write('shop', { out: join(home, 'file') })).rejects.toThrow(/^Cannot create the folder/)
  })

  it('fill the registry that `threads` lists', async () => {
    await append('other', task('Partial refunds have a rounding error.', ['src/tax.ts']))
    await Promise.all([write('shop'), write('other')])
    const topics = JSON.parse(threadkeep(home, ['threads', '--json']).stdout)
    expect(topics).toMatchObject([{ threads: [{ status: 'main' }, { status: 'main' }] }])
    expect(threadkeep(home, ['threads']).stdout).toMatch(/^ {2}main +2026-03-02 09:\d\d {2}shop {2}thread-1$/m)
  })
})

describe('the daily synthesis', () => {
  const daily = async (date: string) => read((await writeDailySynthesis(store, { date })).document)

  it('has only the local day, and what was open at its end', async () => {
    await append('shop', [...REFUNDS, user('Now add currency symbols to receipts.')], '2026-03-02T14:00:00Z')
    const commit = shell('git commit -am "Add symbols"', '[main 1a2b3c4] Add symbols')
    await append('shop', [commit, say('Receipts show symbols.')], '2026-03-02T15:30:00Z')
    const [first, second] = [await daily('2026-03-02'), await daily('2026-03-03')]
    expect(first).toContain(
      '**23:00** Fix the rounding of partial refunds. (1 file changed)\n  - Refunds round once now.',
    )
    expect(first).toContain('#### Still Open\n\n- **Asked:** Now add currency symbols')
    expect(first).not.toContain('1a2b3c4')
    expect(second).toContain('**Carried over:** Now add currency symbols')
    expect(second).toContain('**Commit:** 1a2b3c4 Add symbols')
    expect(second).not.toMatch(/Refunds round once|Still Open/)
    expect(await daily('2026-03-04')).toContain('No conversation was active')
  })

  it('names the threads that conversations share', async () => {
    await append('shop', REFUNDS)
    await append('other', task('Partial refunds have a rounding error.', ['src/tax.ts']))
    expect(await daily('2026-03-02')).toMatch(/## Shared Threads\n\n- .*refunds.* \(in (?:shop, other|other, shop)\)/)
  })

  it.each(['2026-02-30', 'yesterday', '2026-3-2'])('refuses the date %s', (date) => {
    expect(threadkeep(home, ['daily', '--date', date])).toMatchObject({
      stderr: `threadkeep: "${date}" is not a date. Write it as YYYY-MM-DD.\n`,
      stdout: '',
    })
  })
})
