import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { parse } from 'yaml'
import { render, say, user, work } from '../../../test/support/histories/index.js'
import { storedSession, writeFile } from '../../../test/support/now.js'
import { type Act, prompt, reply } from '../../../test/support/transcripts.js'
import { forgetConversation, forgetEntry } from '../manage.js'
import { appendMessages } from '../stored-append.js'
import { compactStored } from '../stored-compact.js'
import { compactNow, type HostState } from './compact-now.js'
import { hearPrompt, takeCapsule, takeRequest } from './mailbox.js'
import { readNotes, searchNotes } from './notes.js'
import type { NowRequest } from './prose.js'
import { record } from './record.js'
import { pressureWarning } from './warning.js'

const FULL = { contextTokens: 60_000, window: 100_000 }
const DONE = [prompt('Fix the cart total. Never edit the lockfile.'), reply('Fixed the rounding in the cart.')]

async function session(acts: Act[] = DONE) {
  const stored = await storedSession(acts)
  const { store, id, data } = stored
  return {
    ...stored,
    now: (request?: NowRequest, host?: HostState) => compactNow(store, id, request, { ...FULL, ...host }, data),
    warn: (contextTokens: number, lastReply?: string) =>
      pressureWarning(store, id, { ...FULL, contextTokens, lastReply }, data),
    hear: (message: string) => hearPrompt(id, message, data),
    hasWritten: () => existsSync(join(data, 'vault')) || existsSync(join(data, 'compaction', `${id}.json`)),
  }
}

describe('/compact-now', () => {
  it('writes a note and a snapshot, for the user alone, and gives the capsule once', async () => {
    const { now, id, data, writeBoard } = await session()
    writeBoard({ T2: { status: 'blocked', title: 'Tax rules' } })
    const { status, note = '', snapshot = '' } = await now({ nextAction: 'Ship it' })
    expect([status, snapshot]).toEqual(['ready', join(data, 'compaction', `${id}.json`)])
    const [, front = '', body] = readFileSync(note, 'utf8').split('---\n')
    expect(parse(front)).toMatchObject({ type: 'learning', attack_class: 'session-continuity', source_task: id })
    for (const text of [body, readFileSync(snapshot, 'utf8'), takeCapsule(id, data)])
      for (const part of ['Ship it', 'Never edit the lockfile.', 'Tax rules', 'Fix the cart total.'])
        expect(text).toContain(part)
    expect(takeCapsule(id, data)).toBeUndefined()
    expect([note, snapshot].map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600])
    expect((await now({ nextAction: 'Ship it' })).note).toBe(note)
  })

  it.each(['in_flight', 'half-done'])('stops at a task that is %s until the operator confirms', async (status) => {
    const { now, hear, writeBoard, hasWritten } = await session()
    writeBoard({ T1: { status } })
    const asked = await now({ force: true })
    expect(asked.status).toBe('needs-confirmation')
    expect(asked.message).toContain(`board T1 (${status})`)
    expect(hasWritten()).toBe(false)
    expect((await now(hear('yes'))).status).toBe('ready')
  })

  it('takes a yes for the work that was shown, and only as the next message', async () => {
    const { now, hear } = await session()
    const jobs = ['a', 'b'].map((id) => ({ id, status: 'running' }))
    await now({}, { jobs: jobs.slice(0, 1) })
    expect((await now(hear('yes'), { jobs })).status).toBe('needs-confirmation')
    expect([hear('What is job b?'), hear('yes')]).toEqual([undefined, undefined])
    expect((await now({ yes: true }, { jobs })).status).toBe('ready')
  })

  it('keeps the flags for the confirmation, and leaves a bare yes to a question of the agent', async () => {
    const { now, hear, writeBoard } = await session([prompt('Fix the cart total.'), reply('Fixed. Shall I push?')])
    writeBoard({ T1: 'queued' })
    for (const [answer, status] of [
      ['yes', undefined],
      ['compact now', 'nothing-to-gain'],
      ['yes, compact', 'ready'],
      ['/compact-now --yes', 'ready'],
    ]) {
      expect((await now({ force: true }, { contextTokens: 1 })).message).toContain('Answer "yes, compact"')
      const request = hear(answer as string)
      expect(request && (await now(request, { contextTokens: 1 })).status).toBe(status)
    }
  })

  it("uses the log's jobs unless the host lists its own", async () => {
    const { now } = await session([
      prompt('Start the server.'),
      { act: 'run', text: 'Command running in background with ID: bx1' },
      reply('It runs.'),
    ])
    expect((await now()).message).toContain('job bx1 (running): $ npm test')
    expect((await now({}, { jobs: [] })).status).toBe('ready')
  })

  it('is blocked by an unreadable board, whatever the flags', async () => {
    const { now, writeBoard, hasWritten } = await session()
    writeBoard('{"T1": ')
    expect(await now({ yes: true, force: true })).toMatchObject({
      status: 'blocked',
      message: expect.stringContaining('is not JSON'),
    })
    expect(hasWritten()).toBe(false)
  })

  it("waits mid-task for the turn's end, but not for ever", async () => {
    const { now, id, data, hasWritten } = await session([prompt('Fix the cart total.'), { act: 'run', text: 'ok' }])
    expect((await now({ yes: true })).status).toBe('waiting')
    expect(hasWritten()).toBe(false)
    expect((await now(takeRequest(id, data), { isMidTurn: false })).status).toBe('ready')
    expect(takeRequest(id, data)).toBeUndefined()
    await now()
    const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 7 * 3_600_000)
    onTestFinished(() => clock.mockRestore())
    expect(takeRequest(id, data)).toBeUndefined()
  })

  it('has nothing to gain below the threshold, unless forced', async () => {
    const { now, hasWritten } = await session()
    expect((await now({ yes: true }, { contextTokens: 59_999 })).message).toMatch(/59% full.*nothing to gain/)
    expect(hasWritten()).toBe(false)
    expect((await now({ force: true }, { contextTokens: 100 })).status).toBe('ready')
  })

  it('names its proxy signals, which count from the last compaction', async () => {
    const { store, data } = await session()
    await appendMessages(store, 'chat', render([user('Read the code.'), ...work(30), say('Read.')], 'anthropic'), {})
    const now = () => compactNow(store, 'chat', {}, { window: 20_000 }, data)
    expect(await now()).toMatchObject({ status: 'ready', pressure: { proxySignals: { toolCalls: 30 } } })
    await compactStored(store, 'chat', { budget: 2000 })
    expect((await now()).message).toMatch(/no token count\. By proxy signals.*0 tool calls.*nothing to gain/)
  })

  it('lets a message that says more reach the agent first', async () => {
    const { hear, id, data } = await session()
    expect(hear("Never use yarn. Let's compact.")).toBeUndefined()
    expect(takeRequest(id, data)).toEqual({})
  })
})

describe('the pressure warning', () => {
  it('comes once for each crossing, and a yes to it is a request', async () => {
    const { warn, hear } = await session()
    expect([await warn(50_000), hear('yes')]).toEqual([undefined, undefined])
    expect(await warn(70_000)).toBe('The window is 70% full (70,000 of 100,000 tokens). Compact now? Answer "yes".')
    expect(hear('yes')).toEqual({})
    expect([await warn(80_000), hear('yes'), await warn(9000)]).toEqual([undefined, undefined, undefined])
    expect(await warn(61_000)).toContain('61%')
  })

  it("leaves a yes to the agent's own question, unless that offers to compact", async () => {
    const { warn, hear } = await session()
    expect(await warn(70_000, 'Shall I delete the branch?')).toContain('Say "compact now"')
    expect(hear('yes')).toBeUndefined()
    await warn(70_000, 'That is done. Shall I compact now?')
    expect(hear('yes')).toEqual({})
  })
})

it('takes no yes for a question that the user has yet to see', async () => {
  const { now, hear, store, id, data, writeBoard } = await session()
  expect(await pressureWarning(store, id, { ...FULL, isShownLate: true }, data)).toContain('Say "compact now"')
  expect(hear('yes')).toBeUndefined()
  writeBoard({ T1: 'queued' })
  expect((await now({ force: true }, { isShownLate: true })).message).toContain('run /compact-now --yes --force.')
  expect(hear('yes')).toBeUndefined()
})

describe('the vault', () => {
  it('keeps any text as text, without secrets, and finds it', async () => {
    const { id, data } = await session()
    const where = { conversation: id, home: data }
    const key = `ghp_${'a1B2'.repeat(9)}`
    const title = '../x\n---\ntype: rule # &a'
    const { path } = await record(
      'finding',
      { title, body: `---\nUse ${key} for 决定.`, keywords: ['flaky: tests'] },
      where,
    )
    await record('learning', { title: 'Other', body: 'Tests are slow.' }, where)
    expect(readFileSync(path, 'utf8')).not.toContain(key)
    writeFile(path, `\uFEFF${readFileSync(path, 'utf8').replaceAll('\n', '\r\n')}`)
    const notes = await readNotes([id], data)
    for (const query of ['flaky test', '决定'])
      expect(searchNotes(notes, query).map((note) => note.title)).toEqual(['../x --- type: rule # &a'])
    await expect(record('learning', { title: 'a', body: ' ' }, where)).rejects.toThrow("A note's body must be")
    await expect(record('learning', { title: 'a', body: 'b', tags: [] } as never, where)).rejects.toThrow(
      'Unknown field "tags"',
    )
  })

  it('loses what is forgotten, and nothing else', async () => {
    const { now, store, id, data } = await session()
    const where = { conversation: id, home: data }
    await now()
    await record('finding', { title: 'Quote', body: 'Never edit the lockfile.' }, where)
    await record('finding', { title: 'Rounding', body: 'Totals are kept in cents.' }, where)
    await forgetEntry(store, id, 1, data)
    expect((await readNotes([id], data)).map(({ title }) => title)).toEqual(['Rounding'])
    expect(readdirSync(join(data, 'compaction'))).toEqual([])
    await now()
    await forgetConversation(store, id, data)
    expect(['vault', 'compaction'].flatMap((name) => readdirSync(join(data, name)))).toEqual([])
  })
})
