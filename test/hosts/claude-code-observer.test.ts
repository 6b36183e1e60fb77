import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import type { ProviderRequest, Reply } from '../support/provider-server/index.js'
import { PRESSED } from './claude-code/session.js'
import { bash, RULE, setUp } from './claude-code/set-up.js'
import { DUMMY_KEY } from './harness/sandbox.js'

const FINDING = 'The lock is taken after the balance is read'
const NOTE = 'Double charges come from reading the balance before locking it.'
const SECRET = `ghp_${'a1B2'.repeat(9)}`

const isObservers = ({ text }: ProviderRequest) => text.includes('You keep notes on a conversation')

/** Talks until there is enough for the observer to be worth its cost. */
async function converse(observer: (request: ProviderRequest) => Reply | Promise<Reply>, isOn = true) {
  const all = await setUp()
  if (isOn) await all.box.threadkeep('config', 'observer', 'default')
  const details = (turn: number) =>
    Array.from(
      { length: 25 },
      (_, line) => `Ledger shard ${turn}.${line} was replayed, and differs in ${line * 7} rows.`,
    )
  all.provider.options.script = (request) => {
    if (isObservers(request)) return observer(request)
    if (request.lastText.includes('Replay shard')) return { calls: [bash('seq 100000 104000')], usage: PRESSED }
    return { text: [`${FINDING}.`, ...details(request.index)].join(' '), usage: PRESSED }
  }
  const session = all.start()
  await session.say(`${RULE} We must redesign the payment architecture. The token is ${SECRET}`)
  for (let turn = 0; turn < 8; turn++) await session.say(`Replay shard ${turn} of the production database.`)
  return { ...all, session, asked: () => all.provider.requests.filter(isObservers) }
}

describe("the observer on Claude Code's own model", () => {
  test('needs no key of its own, and its grounded note reaches the briefing', async () => {
    const edits = [
      { kind: 'insight', text: NOTE, weight: 3, refs: [2], quote: FINDING },
      { kind: 'insight', text: 'The moon did it.', weight: 3, refs: [2], quote: 'the moon was full that night' },
    ]
    const { box, provider, session, asked } = await converse(() => ({
      text: JSON.stringify({ edits, confidence: 0.9 }),
    }))
    await expect.poll(() => readFileSync(join(box.data, 'sessions/LIVE-COMPRESSION.md'), 'utf8')).toContain(NOTE)
    expect(asked()[0]).toMatchObject({ model: provider.requests[0]?.model, headers: { 'x-api-key': DUMMY_KEY } })
    expect(asked().filter(({ text }) => text.includes(SECRET))).toEqual([])
    await session.say('/compact')
    await session.say('Carry on.')
    const next = provider.requests.findLast((request) => !isObservers(request))?.text
    expect(next?.slice(next.indexOf('## Notes'))).toContain(NOTE)
    expect(next).not.toContain('The moon did it.')
  })

  test('holds up no turn, compaction or exit', async () => {
    const { box, session, asked } = await converse(() => new Promise(() => {}))
    await expect.poll(asked).toHaveLength(1)
    for (const words of ['Carry on.', 'And on.', '/compact', 'Go on.']) await session.say(words)
    expect(session.compactions()).toHaveLength(1)
    await session.host.finish()
    // Had they waited, the request would have timed out and been made again.
    expect(asked()).toHaveLength(1)
    await expect.poll(box.processes).toEqual([])
  })

  test('tells once of a refusal', async () => {
    const { session } = await converse(() => ({ error: { status: 400, message: 'Not this model.' } }))
    await session.notice(/observer is paused/)
    await session.say('Carry on.')
    await session.say('/compact')
    expect(session.notices().filter((line) => line.includes('observer'))).toHaveLength(1)
  })

  test('is silent when switched off', async () => {
    const { box, session, asked } = await converse(() => ({ text: '{"edits":[]}' }), false)
    // The timer that takes this request is the one that starts the observer.
    const from = session.host.events.length
    await box.threadkeep('now', '--force')
    await session.compacted(from)
    await session.say('Carry on.')
    expect(asked()).toEqual([])
  })
})
