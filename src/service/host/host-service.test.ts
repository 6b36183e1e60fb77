import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { scratchFolder } from '../../../test/support/command.js'
import { splitHostText } from '../../formats/user-text/split-host-text.js'
import { forgetConversation, openUserStore } from '../manage.js'
import { writeSetting } from '../settings.js'
import { HostService } from './host-service.js'
import { leave } from './outbox.js'

const RULE = 'Never touch the legacy_billing folder.'
const ID = 'claude-code-one'

function setUp() {
  const home = scratchFolder()
  vi.stubEnv('THREADKEEP_HOME', join(home, 'data'))
  const ref = { host: 'claude-code', sessionId: 'one', transcript: join(home, 'session.jsonl') } as const
  let rows = 0
  const add = (...texts: string[]) => {
    for (const content of texts) {
      const role = rows % 2 === 0 ? 'user' : 'assistant'
      const links = { uuid: `row-${++rows}`, parentUuid: `row-${rows - 1}`, sessionId: 'one' }
      appendFileSync(ref.transcript, `${JSON.stringify({ type: role, message: { role, content }, ...links })}\n`)
    }
  }
  const open = () => {
    const service = new HostService()
    onTestFinished(() => service.close())
    return service
  }
  onTestFinished(() => void vi.unstubAllEnvs())
  add(RULE, 'Understood.')
  return { home, ref, add, open, service: open() }
}

describe('a compaction inside a host', () => {
  test('waits for the row that the host has yet to write, and gives an unanswered message apart', async () => {
    const { ref, add, service } = setUp()
    await service.sync(ref)
    const reply = service.compact(ref, { awaited: { mark: '"uuid":"row-3"' } })
    setTimeout(() => add('Now fix the tax.'), 50)
    expect(await reply).toMatchObject({
      status: 'replace',
      briefing: expect.stringContaining(RULE),
      unanswered: 'Now fix the tax.',
    })
  })

  test('is left to the host where that row never comes, or there is no transcript', async () => {
    const { home, ref, service } = setUp()
    expect(await service.compact(ref, { awaited: { resultOf: 'call_1' } })).toEqual({
      status: 'native',
      notice: expect.stringContaining('did not reach the transcript'),
    })
    expect(await service.compact({ ...ref, transcript: join(home, 'none.jsonl') })).toEqual({
      status: 'native',
      notice: expect.stringContaining('no transcript'),
    })
  })

  test('is on record with its trigger, and a look ahead for the summary prompt is not', async () => {
    const { ref, service } = setUp()
    expect(await service.steer(ref)).toContain(RULE)
    await service.compact(ref, { isAutomatic: true, contextTokens: 170_000 })
    expect(await service.withConversation(ref, (store, id) => store.compactions(id))).toMatchObject([
      { trigger: 'auto', receipt: { tokensBefore: 170_000 } },
    ])
  })

  test("is repaired once, whichever process asks, in text that no reader takes for the user's", async () => {
    const { ref, add, open, service } = setUp()
    writeSetting('hostCompaction', 'repair')
    expect(await service.compact(ref)).toEqual({ status: 'repair', steering: expect.stringContaining(RULE) })
    const request = { summary: 'Work was done.' }
    const texts = (await Promise.all([service.repair(ref, request), open().repair(ref, request)])).flatMap(
      ({ text }) => text ?? [],
    )
    expect(texts).toEqual([expect.stringContaining(RULE)])
    expect(splitHostText(texts[0] as string, 'prompt').map(({ kind }) => kind)).toEqual(['host'])
    add('Read the logs.', 'Done.')
    expect(await service.repair(ref, { summary: `${RULE} Read the logs.` })).toEqual({
      notice: expect.stringContaining('all in it'),
    })
  })
})

describe('between compactions', () => {
  test('a fault is told once, and the work resumes when it is put right', async () => {
    const { home, ref, service } = setUp()
    writeSetting('window', 1000)
    writeFileSync(join(home, 'data/settings.json'), '{ broken')
    expect((await service.turnEnded(ref)).notices).toEqual([expect.stringContaining('settings.json')])
    expect((await service.turnEnded(ref)).notices).toEqual([])
    writeFileSync(join(home, 'data/settings.json'), '{}')
    await service.turnEnded(ref)
    expect(readFileSync(join(home, 'data/sessions/LIVE-COMPRESSION.md'), 'utf8')).toContain('legacy')
  })

  test("the host's own window is kept for the processes that only read its transcript", async () => {
    const { ref, add, open, service } = setUp()
    await service.sync(ref, { window: 400_000 })
    add('Read the logs.', 'Done.')
    const { notices } = await open().compactNow(ref, '', { contextTokens: 100_000 })
    expect(notices[0]).toContain('100,000 of 400,000')
  })

  test('forgetting takes what waits to be shown, and the session is not stored again', async () => {
    const { home, ref, add, service } = setUp()
    await service.repair(ref, { summary: '' })
    leave(ID, 'notices', [RULE])
    const store = await openUserStore()
    await forgetConversation(store, ID).finally(() => store.close())
    add('Read the logs.', 'Done.')
    await service.turnEnded(ref)
    expect(await service.compact(ref)).toEqual({ status: 'native', notice: expect.stringContaining('forgotten') })
    expect(readdirSync(join(home, 'data/sessions'))).toEqual([])
  })
})
