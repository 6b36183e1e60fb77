import { describe, expect, it } from 'vitest'
import { chores } from '../../../test/support/compacting.js'
import { render, type Script } from '../../../test/support/histories/index.js'
import { listing, say, system, user } from '../../../test/support/histories/script.js'
import { readConversation } from '../../formats/index.js'
import { compactConversation, type Settings } from './compact-conversation.js'

const ruleOf = (index: number) => `Never rename the exported function handler${index} in the billing module.`
const rules = (count: number, from = 0): Script =>
  Array.from({ length: count }, (_, index) => [user(ruleOf(from + index)), say('Understood.')]).flat()

const compactMessages = (messages: unknown[], settings: Partial<Settings>) =>
  compactConversation(readConversation(messages, 'anthropic'), {
    minReduction: 0.3,
    scale: 1,
    budget: 600,
    ...settings,
  })
const compactScript = (script: Script, settings: Partial<Settings>) =>
  compactMessages(render(script, 'anthropic'), settings)
const countIn = (text: string) => text.match(/Never rename the exported/g)?.length ?? 0

describe.each(['with-host', 'alone'] as const)('an automatic caller, %s', (automatic) => {
  const script = [...rules(60), ...chores(6)]

  it('grows the budget in place of a refusal, with room for more than the rules', () => {
    expect(compactScript(script, { window: 16_000 }).status).toBe('refused')
    const { status, text, receipt } = compactScript(script, { window: 16_000, automatic })
    expect(status).toBe('compacted')
    expect(countIn(text)).toBe(60)
    expect(text).toContain('Part 5 scales its input')
    expect(receipt.tokensAfter).toBeLessThanOrEqual(receipt.budget)
    expect(receipt.budget).toBeLessThan(2000)
    expect(receipt.archived).toBeUndefined()
  })

  it('archives nothing from a conversation that is only too short to shrink', () => {
    const { status, receipt } = compactScript(rules(60), { window: 16_000, automatic })
    expect([status, receipt.archived]).toEqual(['refused', undefined])
  })
})

describe('with more rules than half the window holds', () => {
  const window = 4000
  const script = [...rules(200), ...chores(3)]

  it('leaves the job to a host', () => {
    const { status, receipt } = compactScript(script, { window, automatic: 'with-host' })
    expect([status, receipt.budget]).toEqual(['refused', window / 2])
  })

  it('archives the oldest where there is none, and counts them', () => {
    const { status, text, receipt, ledger } = compactScript(script, { window, automatic: 'alone' })
    expect(status).toBe('compacted')
    expect(receipt.tokensAfter).toBeLessThanOrEqual(window / 2)
    const shed = 200 - countIn(text)
    expect(receipt.archived?.rules).toBe(shed)
    expect(receipt.kinds.rules).toEqual({ kept: 200 - shed, shed })
    expect(text).toContain(`[1] Archived (${shed} rules, 0 open requests)`)
    expect(text).not.toContain(ruleOf(shed - 1))
    expect(text).toContain(ruleOf(shed))
    expect(ledger.items.filter(({ kind, state }) => kind === 'rule' && state === 'active')).toHaveLength(200)
  })

  it('keeps pins, and a rule that was said twice, however old', () => {
    const pinned = [user('Keep this verbatim: the code is 4417'), say('Kept.')]
    const { text } = compactScript([...pinned, ...rules(1), ...script], { window, automatic: 'alone' })
    expect(text).toContain('the code is 4417')
    expect(text).toContain(ruleOf(0))
    expect(text).not.toContain(ruleOf(1))
  })

  it('archives a doubtful rule ahead of an older, outright one', () => {
    const doubtful = 'The tests should stay in one folder.'
    const late = [...rules(200), user(doubtful), say('Understood.'), ...chores(3)]
    const { text, ledger } = compactScript(late, { window, automatic: 'alone' })
    expect(ledger.items.find((item) => item.kind === 'rule' && item.text === doubtful)).toBeDefined()
    expect(text).not.toContain(doubtful)
  })

  it('adds up the count over rounds that read the briefing back', () => {
    let messages: unknown[] = []
    for (let round = 1; round <= 8; round++) {
      const added = render([...rules(150, round * 1000), ...chores(1)], 'anthropic', `r${round}_`)
      const result = compactMessages([...messages, ...added], { window, automatic: 'alone' })
      const [, counted = ''] = /Archived \(([\d,]+) rules/.exec(result.text) ?? []
      expect(Number(counted.replace(',', '')) + countIn(result.text)).toBe(round * 150)
      messages = result.messages
    }
  })

  it('archives old open requests, never the last', () => {
    const asked = Array.from({ length: 200 }, (_, index) => user(`Add a test for the case ${index} of the parser.`))
    const { status, text, receipt } = compactScript([...chores(3), ...asked], { window, automatic: 'alone' })
    expect(status).toBe('compacted')
    expect(receipt.archived?.requests).toBe(200 - (text.match(/Add a test for the case/g)?.length ?? 0))
    expect(text).toContain('the case 199 ')
  })
})

it('makes room beside an unanswered message that takes over half the window', () => {
  const script = [...rules(3), ...chores(8), user(`Explain this:\n\`\`\`\n${listing(1, 380)}\n\`\`\``)]
  const { status, text, receipt } = compactScript(script, { window: 10_000, automatic: 'alone' })
  expect(status).toBe('compacted')
  expect(receipt.tokensAfter).toBeGreaterThan(5000)
  expect(receipt.tokensAfter).toBeLessThan(9000)
  expect(countIn(text)).toBe(3)
})

it('archives old system messages ahead of any rule, where an app adds one on every turn', () => {
  const turns = Array.from({ length: 80 }, (_, index) => [
    user(`What does part ${index} do?`),
    system(`Retrieved for turn ${index}:\n${listing(index, 6)}`),
    say('It scales its input.'),
  ]).flat()
  const messages = render([system('You are a guide.'), ...rules(3), ...turns], 'openai-chat')
  const compactAs = (automatic: Settings['automatic']) =>
    compactConversation(readConversation(messages), { minReduction: 0.3, scale: 1, window: 10_000, automatic })
  expect(compactAs('with-host').status).toBe('refused')
  const { status, text, receipt } = compactAs('alone')
  const shed = 80 - (text.match(/Retrieved for turn/g)?.length ?? 0)
  expect([status, countIn(text)]).toEqual(['compacted', 3])
  expect(receipt.archived).toEqual({ rules: 0, requests: 0, systemMessages: shed, refs: [] })
  expect(receipt.tokensAfter).toBeLessThan(5000)
  expect(text).toContain(`Archived (0 rules, 0 open requests, ${shed} old system messages)`)
  expect(text).toMatch(/^You are a guide\.[\s\S]*Retrieved for turn 79/)
})
