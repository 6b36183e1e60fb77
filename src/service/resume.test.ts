import { describe, expect, it } from 'vitest'
import { chores } from '../../test/support/compacting.js'
import { say, shell, system, turn, user } from '../../test/support/histories/index.js'
import { edit, task } from '../../test/support/live.js'
import { storedWith } from '../../test/support/stored.js'
import { compact } from '../index.js'

const RULE = 'Never push to the main branch.'

describe('resume', () => {
  it('briefs a conversation of any length, without its system prompt, and records nothing', async () => {
    const conversation = await storedWith([system('You are Shopbot.'), user(RULE), say('Understood.')], {
      format: undefined,
    })
    const { status, text, receipt } = await conversation.resume()
    expect(status).toBe('briefed')
    expect(text).toMatch(/^# Threadkeep briefing[\s\S]*Never push/)
    expect(text).not.toContain('Shopbot')
    expect(receipt.checks.filter(({ passed }) => passed)).toHaveLength(8)
    expect(await conversation.compactions()).toEqual([])
  })

  it('ends with the unanswered message, and is read back when pasted into a new context', async () => {
    const conversation = await storedWith([...turn(RULE, 'Fine.'), ...chores(3), user('Rename the tax module.')])
    const { text } = await conversation.resume()
    expect(text).toMatch(/End of record;.*\s+(?:\S+\s+)?Rename the tax module\.$/)
    const { items } = compact([{ role: 'user', content: text }]).ledger
    expect(items.filter(({ state }) => state === 'active' || state === 'open').map(({ text }) => text)).toEqual([
      RULE,
      'Rename the tax module.',
    ])
  })

  it('refuses a budget that the rules do not fit in, and names one that would do', async () => {
    const conversation = await storedWith([...turn(RULE, 'Fine.'), ...chores(3)])
    const { status, text, receipt } = await conversation.resume({ budget: 20 })
    expect([status, text]).toEqual(['refused', ''])
    expect((await conversation.resume({ budget: receipt.refusal?.budgetNeeded })).status).toBe('briefed')
  })
})

describe('fork', () => {
  const script = [
    ...task(`Fix the rounding of partial refunds in the invoice totals. ${RULE}`, ['src/refund.ts']),
    ...task('Can you build a dark theme toggle for the settings page? Do not use inline styles.', [
      'web/theme.css',
    ]).toSpliced(-1, 0, shell('npm test', '1 failed', { failed: true })),
    ...task('Schedule nightly database backups to cold storage. You can use inline styles now.', [
      'ops/backup.sh',
    ]).toSpliced(-1, 0, edit('ops/cron'), shell('npm test', '4 passed')),
  ]

  it("holds one thread's work and every rule in force, and nothing that another thread ended", async () => {
    const conversation = await storedWith(script)
    const [, theme] = (await conversation.query('threads')).threads
    const { status, text } = await conversation.fork(theme?.id as string)
    expect(status).toBe('briefed')
    for (const kept of [RULE, 'dark theme toggle', 'theme.css']) expect(text).toContain(kept)
    expect(text).not.toMatch(/refund|backup|Check \(failed|Do not use inline styles/)
  })

  it('names the threads when given one that is not there', async () => {
    await expect((await storedWith(script)).fork('thread-2')).rejects.toThrow(
      /no thread "thread-2". There are: thread-1, /,
    )
  })
})
