import { describe, expect, it } from 'vitest'
import { scratchFolder } from '../../test/support/command.js'
import { chores, compacted } from '../../test/support/compacting.js'
import { render, say, shell, turn, user, work } from '../../test/support/histories/index.js'
import { idOf, storedWith } from '../../test/support/stored.js'
import { compact } from '../index.js'
import type { StoredConversation } from '../node.js'

const RULE = 'Never push to the main branch.'
const CAUSE = 'The root cause is that the price cache ignores the currency of each order.'
const HISTORY = [...turn(`${RULE} Find out why the totals are wrong.`, CAUSE), ...chores(6)]

async function briefing(conversation: StoredConversation, budget = 1500): Promise<string> {
  await conversation.undo()
  const { status, text, receipt } = await conversation.compact({ budget })
  expect([status, receipt.refusal]).toEqual(['compacted', undefined])
  return text
}

describe('correct', () => {
  it('adds a rule, which also survives a later compaction without the store', async () => {
    const conversation = await storedWith(HISTORY)
    await conversation.correct({ action: 'add', text: 'Prices are in cents.' })
    expect(await briefing(conversation)).toContain('User (standing): Prices are in cents.')
    const later = compact([...(await conversation.context()), ...render(chores(6, 6), 'anthropic', 'n')], {
      budget: 400,
    })
    expect(later.ledger.items).toContainEqual(
      expect.objectContaining({ text: 'Prices are in cents.', state: 'active' }),
    )
    expect([later.status, later.text.includes('Prices are in cents.')]).toEqual(['compacted', true])
  })

  it.each(['drop', 'lift'] as const)('can %s a rule and restore it', async (action) => {
    const conversation = await storedWith(HISTORY)
    const id = await idOf(conversation, 'rule', RULE)
    await conversation.correct({ action, id })
    expect(await briefing(conversation)).not.toContain(RULE)
    await conversation.correct({ action: 'restore', id })
    expect(await briefing(conversation)).toContain(RULE)
  })

  it.each([
    ['rule', RULE, 'Push only to feature branches.'],
    ['insight', CAUSE, 'The totals are wrong because of rounding.'],
  ])('rewords a %s, and restores the first words', async (kind, before, text) => {
    const conversation = await storedWith(HISTORY)
    const id = await idOf(conversation, kind, before)
    await conversation.correct({ action: 'reword', id, text })
    const reworded = await briefing(conversation, 3000)
    expect([reworded.includes(text), reworded.includes(before)]).toEqual([true, false])
    await conversation.correct({ action: 'restore', id })
    const restored = await briefing(conversation, 3000)
    expect([restored.includes(text), restored.includes(before)]).toEqual([false, true])
  })

  it('restores a rule that was lifted in the conversation', async () => {
    const conversation = await storedWith([...HISTORY, ...turn('You can push to the main branch now.', 'Fine.')])
    await conversation.correct({ action: 'restore', id: await idOf(conversation, 'rule', RULE) })
    expect(await briefing(conversation)).toContain(`User (standing): ${RULE}`)
  })

  it('drops a failure and an open request, and reopens an answered request', async () => {
    const failing = shell('npm test', '1 failed, 3 passed', { failed: true })
    const conversation = await storedWith([...HISTORY, user('Rename the tax module.'), failing, ...work(2)])
    expect(await briefing(conversation)).toMatch(/User \(open\): Rename the tax[\s\S]*Check \(failed/)
    await conversation.correct({ action: 'drop', id: await idOf(conversation, 'failure', 'npm test') })
    await conversation.correct({ action: 'drop', id: await idOf(conversation, 'request', 'Rename') })
    await conversation.correct({ action: 'restore', id: await idOf(conversation, 'request', 'part 2') })
    const text = await briefing(conversation)
    expect(text).not.toMatch(/Rename the tax|Check \(failed/)
    expect(text).toContain('User (open): Look at how part 2')
  })

  it('binds the next compaction though the context in use fits, and then leaves it alone', async () => {
    const conversation = await storedWith([...HISTORY, user('Now do the tax module.')])
    await conversation.compact({ budget: 3000 })
    await conversation.correct({ action: 'add', text: 'Use password=hunter2SECRETx for staging.' })
    await conversation.correct({ action: 'lift', id: 'rule-1' })
    const { status, text } = await conversation.compact({ budget: 3000 })
    expect([status, text.includes('for staging.'), text.includes(RULE)]).toEqual(['compacted', true, false])
    expect((await conversation.compact({ budget: 3000 })).status).toBe('unchanged')
    expect(JSON.stringify(await conversation.recall(57))).toMatch(/password=\[secret\] for staging/)
    await expect(conversation.correct({ action: 'drop', id: 'request-57' })).rejects.toThrow(/unanswered/)
  })

  it('holds when the conversation goes on, until the user says the rule again', async () => {
    const conversation = await storedWith(HISTORY)
    await conversation.correct({ action: 'lift', id: await idOf(conversation, 'rule', RULE) })
    await conversation.append(render(chores(2, 6), 'anthropic', 'n'))
    expect(await briefing(conversation)).not.toContain(RULE)
    await conversation.append(render([...turn(RULE, 'Understood.'), ...chores(2, 8)], 'anthropic', 'o'))
    expect(await briefing(conversation)).toContain(RULE)
  })

  it.each([
    [{ action: 'drop', id: 'rule-999' }, /no item "rule-999"/],
    [{ action: 'lift', id: 'request-1' }, /Only a rule/],
    [{ action: 'restore', id: 'rule-1' }, /nothing to restore/],
    [{ action: 'add', text: ' \u0001' }, /Give the text/],
    [{ action: 'drop', id: 'thread-1' }, /thread cannot/],
    [{ action: 'add', text: 'x'.repeat(2001) }, /2,000 characters/],
    [{ action: 'erase', id: 'rule-1' }, /must be one of/],
  ])('refuses a correction that would do nothing: %#', async (correction, message) => {
    const conversation = await storedWith(HISTORY)
    await expect(conversation.correct(correction as never)).rejects.toThrow(message)
  })
})

describe('pin', () => {
  it("keeps a text with its layout and without secrets, and a tool's result as data", async () => {
    const conversation = await storedWith([
      user('List the ports.'),
      shell('cat ports', 'web: 8443\n  db: 5544'),
      say('Two.'),
      ...HISTORY,
    ])
    await conversation.pin(`total = net\n  + tax\ntoken ghp_${'a1B2'.repeat(9)}`)
    await conversation.pin(3)
    const text = await briefing(conversation, 500)
    expect(text).toMatch(/total = net\n {2}> {3}\+ tax/)
    expect(text).toMatch(/Pin \(tool data\):[^[]*db: 5544/)
    expect(text).not.toContain('ghp_')
    await conversation.correct({ action: 'drop', id: await idOf(conversation, 'pin', '5544') })
    expect(await briefing(conversation, 500)).not.toContain('Pin (tool data)')
    await expect(conversation.pin('word '.repeat(3199))).rejects.toThrow(/All pins together/)
    await expect(conversation.pin(999)).rejects.toThrow(/no entry 999/)
  })
})

describe('redirect', () => {
  it('shifts what a short briefing keeps, until it is cleared', async () => {
    const conversation = await storedWith([
      ...chores(1),
      ...turn('Explain the courier tariffs.', 'Courier tariffs come from a zone table that is loaded at start.'),
      ...chores(40, 1),
    ])
    expect(await briefing(conversation, 500)).not.toContain('zone table')
    await conversation.redirect({ on: 'courier tariffs', not: 'input parts' })
    expect(await briefing(conversation, 500)).toMatch(/Focus: courier tariffs, not input parts[\s\S]*zone table/)
    await conversation.redirect({})
    expect(await briefing(conversation, 500)).not.toContain('Focus:')
  })
})

describe('promote', () => {
  it('binds the other conversations of the project alone, until it is undone', async () => {
    const home = scratchFolder()
    const first = await storedWith(HISTORY, { home, project: '/shop' })
    const second = await storedWith(chores(6), { home, project: '/shop' }, 'second')
    const elsewhere = await storedWith(chores(6), { home, project: '/blog' }, 'elsewhere')
    await first.promote(await idOf(first, 'rule', RULE))
    expect(await briefing(second)).toContain(RULE)
    expect(await briefing(elsewhere)).not.toContain(RULE)
    expect(await idOf(first, 'rule', RULE)).toBe('rule-1')
    await first.correct({ action: 'add', text: 'Prices are in cents.' })
    await first.promote(await idOf(first, 'rule', 'cents'))
    const kept = await idOf(second, 'rule', 'cents')
    await second.promote(await idOf(second, 'rule', RULE), { undo: true })
    expect(await idOf(second, 'rule', 'cents')).toBe(kept)
    expect(await briefing(second)).not.toContain(RULE)
    expect(await briefing(first)).toContain(RULE)
  })
})

describe('query', () => {
  it('finds what was decided on a topic, in the ledger or else in the originals', async () => {
    const conversation = await storedWith([
      ...HISTORY,
      ...turn('Always store timestamps in UTC.', 'Noted.'),
      ...turn('How are uploads limited?', 'Uploads stop at nine megabytes.'),
    ])
    const { items } = await conversation.query('What did we decide about timestamps?')
    expect(items.map(({ text }) => text)).toEqual(['Always store timestamps in UTC.'])
    const { passages } = await conversation.query('what did we decide about uploads')
    expect(passages.map(({ text }) => text)).toContain('Uploads stop at nine megabytes.')
    expect(await conversation.query('what did we decide about zebras')).toMatchObject({ items: [], passages: [] })
  })

  it('matches a part of a dotted name, and lists commits', async () => {
    const commit = shell('git commit -m "Tune gc"', '[main 4be19c2] Tune gc')
    const conversation = await storedWith([user('Never set gc.auto in this repo.'), commit, say('Done.')])
    expect((await conversation.query('what did we decide about gc')).items).toMatchObject([{ kind: 'rule' }])
    expect((await conversation.query('what did we commit')).deliveries).toMatchObject([{ text: '4be19c2 Tune gc' }])
  })

  it('lists the active threads, the rules and what is owed', async () => {
    const conversation = await storedWith([...HISTORY, user('Rename the tax module.')])
    expect((await conversation.query('What threads are active?')).threads[0]).toMatchObject({ status: 'main' })
    expect((await conversation.query('what are the rules')).items).toMatchObject([{ text: RULE }])
    expect((await conversation.query("what's still open?")).items).toMatchObject([{ text: 'Rename the tax module.' }])
  })
})

describe('controls said in the conversation', () => {
  it('redirects', () => {
    const { text } = compacted([...HISTORY, ...turn('Focus on refunds, not invoices.', 'Will do.'), ...chores(2, 6)])
    expect(text).toContain('Focus: refunds, not invoices')
  })

  it('takes out an insight that the user calls wrong', async () => {
    const conversation = await storedWith([
      ...turn('Why are the totals wrong?', CAUSE),
      ...turn('That insight is wrong.', 'I will look again.'),
      ...chores(6),
    ])
    await idOf(await storedWith(HISTORY), 'insight', CAUSE)
    expect((await conversation.ledger()).filter(({ kind }) => kind === 'insight')).toEqual([])
    expect(await briefing(conversation, 3000)).not.toContain(`Agent: ${CAUSE}`)
  })

  it('pins', () => {
    const script = [
      ...chores(1),
      ...turn("Don't compress this: rate = base * 1.0725 + levy", 'Kept.'),
      ...chores(40, 1),
    ]
    expect(compacted(script, { budget: 300 }).text).toContain('rate = base * 1.0725 + levy')
  })
})
