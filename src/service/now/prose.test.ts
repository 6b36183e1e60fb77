import { describe, expect, it } from 'vitest'
import { compactionAskedIn, isPlainYes, offersCompaction, requestIn } from './prose.js'

describe('a request in prose', () => {
  it.each([
    'compact now',
    'Please compact.',
    "let's compact",
    'Let’s compact!',
    '  COMPACT   NOW\r\n',
    'ok, compact the context please',
    'Can you compact now?',
    'go ahead and compact',
    'yes, compact',
    'time to compact this conversation',
  ])('is the whole of %j', (message) => {
    expect(compactionAskedIn(message)).toEqual({ request: {}, isAll: true })
  })

  it.each([
    "Great, that works. Let's compact.",
    'Never use yarn.\nplease compact',
    'Compact now. Then fix the tests.',
    'compact now, then fix the tests',
  ])('is part of %j', (message) => {
    expect(compactionAskedIn(message)).toEqual({ request: {}, isAll: false })
  })

  it.each([
    'compact',
    "Don't compact now",
    'do not compact',
    'should we compact now?',
    'compact now?',
    'What does "compact now" do?',
    '"compact now"',
    '> compact now',
    'please compact the JSON output',
    "let's compact this function",
    'make the table more compact now',
    'The layout is compact now.',
    "let's compact later",
    'if the tests pass, compact now',
    'The button should read:\ncompact now',
    'The button should read:\r\n\r\n  compact now',
    'Add this case\n```\ncompact now',
    'how does /compact-now work',
    '/compact-nowhere',
    '',
  ])('is not in %j', (message) => {
    expect(compactionAskedIn(message)).toBeUndefined()
  })

  it('is not made by cutting a long sentence', () => {
    expect(compactionAskedIn(`never ever${' '.repeat(500)}compact now`)).toBeUndefined()
    expect(compactionAskedIn(`please compact${' '.repeat(500)}the JSON`)).toBeUndefined()
  })
})

it('reads flags only before the next action', () => {
  expect(requestIn('')).toEqual({})
  expect(requestIn(' --force -y run deploy --yes')).toEqual({ force: true, yes: true, nextAction: 'run deploy --yes' })
  expect(requestIn('run it with --force')).toEqual({ nextAction: 'run it with --force' })
  expect(compactionAskedIn('/threadkeep:compact-now --yes')).toEqual({ request: { yes: true }, isAll: true })
})

it('takes only a bare yes for one', () => {
  expect(['y', 'Yes!', 'yes please', 'ok, go ahead'].filter(isPlainYes)).toHaveLength(4)
  expect(['yes, but push first', 'yes?', 'no', 'yesterday', 'ok fix it', ''].filter(isPlainYes)).toEqual([])
})

it("knows the agent's own offer", () => {
  expect(offersCompaction('The context is filling up. **Shall I compact now?**')).toBe(true)
  expect(offersCompaction('Want me to run `/compact-now` before the refactor?')).toBe(true)
  expect(offersCompaction('Shall I compact the table?')).toBe(false)
  expect(offersCompaction('Shall I compact now? Or shall I delete the branch?')).toBe(false)
})
