import { appendFileSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest'
import { scratchFolder } from '../../../test/support/command.js'
import { type Act, LINES_HOSTS, linesOf, prompt, reply } from '../../../test/support/transcripts.js'
import { type Fold, foldLog } from '../../core/ledger/fold.js'
import { ledgerOf } from '../../core/ledger/ledger.js'
import { parseText } from '../../formats/index.js'
import type { Fields } from '../../formats/json.js'
import { placeChanges } from '../../formats/transcripts/drafts.js'
import { READERS } from '../../formats/transcripts/read-transcript.js'
import { recordDigest } from '../../store/digest.js'
import { openStore } from '../../store/open.js'
import type { Store } from '../../store/store.js'
import { FileFeed } from './file-feed.js'
import { Ingester } from './ingester.js'
import { LiveFold } from './live-fold.js'

const ID = 'claude-code-one'
const TALK = [prompt('Never push to main.'), reply('Understood.'), prompt('Fix the 日本語 label 🙂'), reply('Fixed.')]
const SAID = TALK.map(({ text }) => text)
const claude = (...acts: Act[]) => linesOf('claude-code', acts)
const ledger = (fold: Fold) => ledgerOf(fold, fold.dialogue.standing())

let store: Store
let file: string
let ingester: Ingester
const started = () => new Ingester(store, new FileFeed(file))
const write = (lines: readonly string[]) => writeFileSync(file, lines.join(''))
const entries = async (id = ID) => (await store.read(id)).flatMap((record) => record.entries)
const texts = async (id = ID) => (await entries(id)).flatMap((entry) => ('text' in entry ? entry.text : []))

beforeEach(async () => {
  store = await openStore(':memory:')
  file = join(scratchFolder(), 'session.jsonl')
  ingester = started()
})
afterEach(() => store.close())

describe.each(LINES_HOSTS)('a %s transcript', (host) => {
  const words = fc.constantFrom(
    'Never push to main.',
    'yes',
    'Add a café 菜单 🙂',
    'Shall I deploy?',
    '1 failed',
    'Done.',
  )
  const act = fc.oneof(
    { weight: 5, arbitrary: fc.record({ act: fc.constantFrom('prompt', 'reply', 'queue', 'run'), text: words }) },
    fc.record({ act: fc.constantFrom('rewind', 'summary') }),
  )
  const sessions = fc
    .array(act, { maxLength: 14, size: 'max' })
    .map((acts) => linesOf(host, [prompt('Start.'), reply('Ready.'), prompt('Go.'), ...acts]))

  it('gives the same path and ledger in any chunks, across restarts, as when read whole', async () => {
    const chunks = fc.array(fc.record({ bytes: fc.integer({ min: 1, max: 500 }), restart: fc.nat(5) }), {
      minLength: 30,
      maxLength: 40,
    })
    const property = fc.asyncProperty(sessions, chunks, async (lines, cuts) => {
      const id = `${host}-one`
      await store.close()
      store = await openStore(':memory:')
      const [bytes, live] = [Buffer.from(lines.join('')), new LiveFold(store, id)]
      let offset = Buffer.byteLength(lines[0] ?? '')
      write(lines.slice(0, 1))
      ingester = started()
      for (const { bytes: count, restart } of [...cuts, { bytes: bytes.length, restart: 1 }]) {
        appendFileSync(file, bytes.subarray(offset, offset + count))
        offset += count
        if (restart === 0) ingester = started()
        if ((await ingester.sync()).status === 'stored') await live.catchUp()
      }
      const reader = new READERS[host]()
      for (const record of parseText(lines.join('')).value as Fields[]) reader.push(record)
      const whole = placeChanges(reader.drafts())
      if (whole.every(({ kind }) => kind === 'place')) return
      expect(await store.digests(id)).toEqual(whole.map((draft) => recordDigest({ entries: [draft] })))
      expect(ledger(live.fold)).toEqual(ledger(foldLog(whole.map((draft, message) => ({ ...draft, message })))))
    })
    await fc.assert(property, { seed: 4, numRuns: Number(process.env.RUNS ?? 25) })
  }, 60_000)

  it('keeps the stored path wherever the file is cut, and while it grows back', async () => {
    const acts: Act[] = [
      ...TALK,
      { act: 'queue', text: 'And the docs.' },
      prompt('Oops.'),
      { act: 'rewind' },
      prompt('Ship it.'),
      reply('Shipped.'),
    ]
    const lines = linesOf(host, acts)
    const lengths = [...lines.keys()]
    write(lines)
    await ingester.sync()
    const before = await store.digests(`${host}-one`)
    for (const length of [...lengths.toReversed(), ...lengths, lines.length]) {
      write(lines.slice(0, length))
      await ingester.sync()
      expect(await store.digests(`${host}-one`), `at ${length} lines`).toEqual(before)
    }
  })

  it('reports the usage that the host wrote', async () => {
    write(linesOf(host, TALK))
    expect(await ingester.sync()).toMatchObject({ cursor: { contextTokens: 1000 } })
  })
})

describe('ingest', () => {
  it('takes no title from a bare command or a greeting', async () => {
    write(claude(prompt('/mode'), prompt('hi there'), prompt('Rename the tax module.')))
    await ingester.sync()
    expect(await store.list()).toMatchObject([{ title: 'Rename the tax module.' }])
  })

  it('names a conversation, and redacts its title', async () => {
    write(claude(prompt(`Deploy with ghp_${'a1B2'.repeat(9)}`)))
    await ingester.sync()
    const [info] = await store.list()
    expect(info).toMatchObject({ id: ID, folder: '/shop', source: file, title: expect.stringMatching(/^Deploy with/) })
    expect(info?.title).not.toContain('a1B2')
  })

  it('appends only what is new, and after a restart skips an unchanged file', async () => {
    write(claude(...TALK))
    await ingester.sync()
    const [append, digests, read] = [vi.spyOn(store, 'append'), vi.spyOn(store, 'digests'), vi.spyOn(store, 'read')]
    appendFileSync(file, claude(...TALK, prompt('Next.')).at(-1) ?? '')
    await ingester.sync()
    const restarted = started()
    const reread = vi.spyOn(restarted.feed, 'read')
    expect(await restarted.sync()).toMatchObject({ info: { length: 6 } })
    expect(append.mock.calls.map(([, records]) => records.length)).toEqual([1])
    for (const unused of [digests, read, reread]) expect(unused).not.toHaveBeenCalled()
  })

  it('waits for the rest of a half-written line', async () => {
    const text = claude(...TALK).join('')
    write([text.slice(0, -20)])
    expect(await ingester.sync()).toMatchObject({ info: { lastRef: 3 }, skipped: [], unfinishedLine: 4 })
    appendFileSync(file, text.slice(-20, -1))
    expect(await ingester.sync()).toMatchObject({ info: { lastRef: 4 }, unfinishedLine: undefined })
  })

  it('skips a corrupt line and reports it once, even across a restart', async () => {
    const lines = claude(...TALK)
    write([...lines.slice(0, 2), '\0\0{"type\n', ...lines.slice(2, 3)])
    expect(await ingester.sync()).toMatchObject({ skipped: [{ line: 3 }] })
    appendFileSync(file, lines[3] ?? '')
    expect(await started().sync()).toMatchObject({ skipped: [] })
    expect(await texts()).toEqual(SAID)
  })

  it.each([0, 2])('continues after the history when a file cut to %i lines gets new ones', async (length) => {
    const lines = claude(...TALK, prompt('Next.'), reply('Done.'))
    write(lines.slice(0, 4))
    await ingester.sync()
    write(lines.slice(0, length))
    await ingester.sync()
    for (const line of lines.slice(4)) {
      appendFileSync(file, line)
      await started().sync()
    }
    expect(await texts()).toEqual([...SAID, 'Next.', 'Done.'])
  })

  it('keeps the history when a file loses its first lines', async () => {
    const lines = claude(...TALK, prompt('Next.'))
    write(lines.slice(0, 4))
    await ingester.sync()
    write(lines.slice(2))
    await ingester.sync()
    expect(await texts()).toEqual([...SAID, 'Next.'])
  })

  it('branches where a file was edited, and takes another session for another conversation', async () => {
    write(claude(...TALK))
    await ingester.sync()
    write([readFileSync(file, 'utf8').replace('Understood.', 'Very well.')])
    await ingester.sync()
    writeFileSync(`${file}.new`, linesOf('codex', [prompt('Hello.')], 'two').join(''))
    renameSync(`${file}.new`, file)
    await ingester.sync()
    expect(await texts()).toEqual(SAID.with(1, 'Very well.'))
    expect(await texts('codex-two')).toEqual(['Hello.'])
  })

  it('stores each entry once, without a branch, under two watchers', async () => {
    const other = started()
    write([])
    for (const line of claude(...TALK)) {
      appendFileSync(file, line)
      await Promise.all([ingester.sync(), other.sync()])
    }
    expect(await texts()).toEqual(SAID)
    expect(await store.revision(ID)).toBe(0)
  })

  it('stores a long file in batches, and resumes after one fails', async () => {
    write(claude(...Array.from({ length: 1200 }, (_, index) => reply(`Step ${index}.`))))
    const append = store.append
    vi.spyOn(store, 'append').mockImplementationOnce(append).mockRejectedValueOnce(new Error('disk is full'))
    await expect(ingester.sync()).rejects.toThrow('disk is full')
    expect(await store.find(ID)).toMatchObject({ length: 500 })
    await started().sync()
    expect(new Set(await texts()).size).toBe(1200)
  })

  it('does not bring back a forgotten entry or conversation', async () => {
    write(claude(...TALK))
    await ingester.sync()
    await store.forgetEntry(ID, 3)
    write([readFileSync(file, 'utf8').replace('Understood.', 'Very well.')])
    await started().sync()
    expect(JSON.stringify(await entries())).toMatch(/^(?!.*日本語).*Very well/)
    await store.forget(ID)
    expect(await ingester.sync()).toEqual({ status: 'forgotten' })
    expect(await store.list()).toEqual([])
  })

  it("leaves subagents' transcripts alone", async () => {
    write(claude(...TALK).map((line) => line.replace('{', '{"isSidechain":true,')))
    expect(await started().sync()).toEqual({ status: 'empty' })
    write([linesOf('codex', TALK).join('').replace('"cwd"', '"source":{"subagent":"review"},"cwd"')])
    expect(await started().sync()).toEqual({ status: 'subagent' })
    expect(await store.list()).toEqual([])
  })

  it("follows a provider's messages as they grow, and keeps them when the list is cut short", async () => {
    const messages = SAID.map((content, index) => ({ role: index % 2 ? 'assistant' : 'user', content }))
    for (const length of [2, 4, 1]) {
      write([JSON.stringify(messages.slice(0, length), null, 2)])
      await ingester.sync()
    }
    const [{ id = '' } = {}] = await store.list()
    expect((await store.read(id)).map(({ message }) => message)).toEqual(messages)
  })
})

describe('a live fold', () => {
  it('is fed what is new, and is rebuilt for a control', async () => {
    const live = new LiveFold(store, ID)
    const lines = claude(...TALK)
    write(lines.slice(0, 2))
    await ingester.sync()
    await live.catchUp()
    const { fold } = live
    write(lines)
    await ingester.sync()
    expect([await live.catchUp(), await live.catchUp()]).toEqual([true, false])
    expect(live.fold).toBe(fold)
    await store.addControl(ID, { action: 'add-rule', text: 'Use tabs.', afterRef: 4 })
    await live.catchUp()
    expect(ledger(live.fold).items).toContainEqual(expect.objectContaining({ kind: 'rule', text: 'Use tabs.' }))
  })

  it('estimates the context from the latest summary on', async () => {
    const live = new LiveFold(store, ID)
    const acts: Act[] = [prompt('word '.repeat(500)), reply('Read.')]
    write(claude(...acts))
    await ingester.sync()
    await live.catchUp()
    expect(live.estimatedTokens).toBeGreaterThan(300)
    write(claude(...acts, { act: 'summary' }))
    const result = await ingester.sync()
    await live.catchUp()
    expect(result).toMatchObject({ cursor: { contextTokens: undefined } })
    expect(live.estimatedTokens).toBeLessThan(20)
  })
})
