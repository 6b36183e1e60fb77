import { expect, it } from 'vitest'
import { briefingTitle } from '../../src/core/text/briefing-lines.js'
import { compact } from '../../src/index.js'
import { chores } from '../support/compacting.js'
import { render, say, user } from '../support/histories/index.js'

// Each of these once overflowed the stack, or took far longer than a test may.

const afterBriefing = (lines: string) =>
  compact(render([user(`${briefingTitle(9)}\n\n${lines}`), say('Go on.'), ...chores(2)], 'anthropic'), { budget: 1500 })

it('reads back a list of 200,000 files', () => {
  expect(afterBriefing(`[2] Read: ${'a; '.repeat(200_000)}b`).status).toBe('compacted')
})

it('reads back every one of 600 pins with the same reference', () => {
  const pins = Array.from({ length: 600 }, (_, index) => `[0] Pin: > limit ${index}`)
  expect(afterBriefing(pins.join('\n')).ledger.items.filter(({ kind }) => kind === 'pin')).toHaveLength(600)
})

it('reads back a briefing that was cut inside a character', () => {
  expect(afterBriefing('[2] Pin: > Party \ud83c\n[3] Folder: /a\ud83c').status).toBe('compacted')
})
