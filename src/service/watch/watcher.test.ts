import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest'
import { scratchFolder } from '../../../test/support/command.js'
import { type LinesHost, linesOf, prompt, reply } from '../../../test/support/transcripts.js'
import { openStore } from '../../store/open.js'
import type { Store } from '../../store/store.js'
import { StoreError } from '../../store/store-error.js'
import { hostPlaces, namedPlace } from './places.js'
import type { WatchEvent } from './watch-event.js'
import { Watcher } from './watcher.js'

const TALK = [prompt('Never push to main.'), reply('Understood.'), prompt('Always write the changelog first.')]
const CLAUDE = '.claude/projects/shop'

let home: string
let store: Store
let watcher: Watcher
let events: WatchEvent[]

function put(path: string, text: string): string {
  const file = join(home, path)
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, text)
  return file
}
const begin = (path: string, session = 'one', host: LinesHost = 'claude-code') =>
  put(path, linesOf(host, TALK.slice(0, 2), session).join(''))
const goOn = (file: string, session = 'one') => appendFileSync(file, linesOf('claude-code', TALK, session).at(-1) ?? '')
const ids = async () => (await store.list()).map(({ id }) => id).sort()
const problems = () => events.filter(({ kind }) => kind === 'problem')
const passTime = (ms: number) => vi.setSystemTime(Date.now() + ms)
const soon = <Value>(look: () => Value) => expect.poll(() => watcher.step().then(look), { timeout: 10_000 })
function latest(): string {
  const document = join(home, 'vault/sessions/LIVE-COMPRESSION.md')
  return existsSync(document) ? readFileSync(document, 'utf8') : ''
}

beforeEach(async () => {
  home = scratchFolder()
  vi.stubEnv('HOME', home)
  vi.stubEnv('THREADKEEP_HOME', join(home, 'data'))
  const storeFile = join(home, 'store.db')
  store = await openStore(storeFile)
  events = []
  const places = hostPlaces({ CODEX_HOME: join(home, 'elsewhere') }, home)
  watcher = new Watcher({ store, storeFile, places, out: join(home, 'vault'), tell: (event) => events.push(event) })
})
afterEach(async () => {
  watcher.close()
  await store.close()
  vi.useRealTimers()
  vi.unstubAllEnvs()
})

describe('the watcher', { timeout: 20_000 }, () => {
  it("finds each host's folder when it appears, and no subagent's", async () => {
    await watcher.step()
    begin(`${CLAUDE}/one.jsonl`)
    begin(`${CLAUDE}/one/subagents/agent-1.jsonl`, 'sub')
    begin('elsewhere/sessions/2026/01/01/rollout.jsonl', 'two', 'codex')
    begin('.pi/agent/sessions/shop/three.jsonl', 'three', 'pi')
    begin('.gemini/tmp/shop/chats/session-4.jsonl', 'four', 'gemini-cli')
    put('.gemini/tmp/shop/logs.json', '[]')
    await soon(ids).toEqual(['claude-code-one', 'codex-two', 'gemini-cli-four', 'pi-three'])
    begin('elsewhere/sessions/2026/01/02/rollout.jsonl', 'five', 'codex')
    await soon(ids).toContain('codex-five')
    rmSync(join(home, '.claude'), { recursive: true })
    begin(`${CLAUDE}/six.jsonl`, 'six')
    await soon(ids).toContain('claude-code-six')
    expect(problems()).toEqual([])
  })

  it('does not take its own documents for transcripts', async () => {
    watcher = new Watcher({
      store,
      places: [namedPlace(home)],
      out: join(home, 'vault'),
      tell: (event) => events.push(event),
    })
    begin('work/one.jsonl')
    for (let round = 0; round < 3; round++) {
      await watcher.step()
      passTime(61_000)
    }
    expect(events.map(({ kind }) => kind)).toEqual(['following'])
  })

  it('reads an old transcript only once it changes, and shows the last active', async () => {
    const old = begin(`${CLAUDE}/old.jsonl`, 'old')
    utimesSync(old, 1e9, 1e9)
    begin(`${CLAUDE}/one.jsonl`)
    await watcher.step()
    expect(await ids()).toEqual(['claude-code-one'])
    expect(latest()).toContain('claude-code-one')
    goOn(old, 'old')
    await soon(latest).toMatch(/claude-code-old[\s\S]*changelog/)
    expect(events.filter(({ kind }) => kind === 'following')).toHaveLength(2)
  })

  it("lets go of an idle conversation, and still follows it and another process's controls", async () => {
    const file = begin(`${CLAUDE}/one.jsonl`)
    await watcher.step()
    passTime(3_600_000)
    await watcher.step()
    expect(watcher.held).toBe(0)
    const other = await openStore(join(home, 'store.db'))
    await other.addControl('claude-code-one', { action: 'add-rule', text: 'Use tabs.', afterRef: 2 })
    await other.close()
    await soon(latest).toContain('Use tabs.')
    goOn(file)
    await soon(latest).toContain('changelog')
  })

  it('tells of a flag once, though its figures move', async () => {
    put('data/settings.json', '{"window":1100}')
    const file = begin(`${CLAUDE}/one.jsonl`)
    await watcher.step()
    appendFileSync(
      file,
      linesOf('claude-code', [...TALK, reply('Yes.')])
        .slice(2)
        .join('')
        .replace('900', '910'),
    )
    await soon(latest).toContain('changelog')
    expect(events.flatMap((event) => (event.kind === 'flag' ? event.flag.kind : []))).toEqual(['compression risk'])
  })

  it('tells of a bad file once, and goes on with the others', async () => {
    const bad = put(`${CLAUDE}/bad.jsonl`, 'not\njson\n')
    begin(`${CLAUDE}/one.jsonl`)
    for (let round = 0; round < 3; round++) {
      await watcher.step()
      passTime(5000)
    }
    expect(problems()).toEqual([{ kind: 'problem', source: bad, message: expect.stringContaining('not valid JSON') }])
    expect(await ids()).toEqual(['claude-code-one'])
  })

  it('tells of a full disk once, and catches up when there is room', async () => {
    const append = vi
      .spyOn(store, 'append')
      .mockRejectedValue(new StoreError('The store cannot grow: the disk is full.'))
    begin(`${CLAUDE}/one.jsonl`)
    begin(`${CLAUDE}/two.jsonl`, 'two')
    for (let round = 0; round < 3; round++) {
      await watcher.step()
      passTime(5000)
    }
    append.mockRestore()
    await watcher.step()
    expect(problems()).toHaveLength(1)
    expect((await store.list()).map(({ length }) => length)).toEqual([3, 3])
  })

  it("follows the sessions in OpenCode's database, with their undoing", async () => {
    const database = new DatabaseSync(put('.local/share/opencode/opencode.db', ''))
    onTestFinished(() => database.close())
    database.exec(`pragma journal_mode = wal;
      create table session (id, parent_id, directory, title, revert, time_updated);
      create table message (id, session_id, time_created, time_updated, data);
      create table part (id, message_id, session_id, time_updated, data);
      insert into session values ('ses_1', null, '/shop', 'Labels', null, ${Date.now()}),
        ('ses_sub', 'ses_1', '/shop', 'Search', null, ${Date.now()}), ('ses_old', null, '/shop', 'Old', null, 1)`)
    const say = (order: number, text: string, session = 'ses_1') =>
      database.exec(`insert into message values ('m${order}', '${session}', ${order}, 0, '{"role":"user"}');
        insert into part values ('p${order}', 'm${order}', '${session}', 0, '{"type":"text","text":"${text}"}')`)
    for (const [order, session] of ['ses_1', 'ses_sub', 'ses_old'].entries()) say(order, 'Never push to main.', session)
    await watcher.step()
    expect(await store.list()).toMatchObject([{ id: 'opencode-ses_1', title: 'Labels', folder: '/shop' }])
    say(5, 'Always write the changelog first.')
    await soon(latest).toContain('changelog')
    database.exec(`update session set revert = '{"messageID":"m5"}'`)
    await soon(latest).not.toContain('changelog')
  })
})
