import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import {
  exactTokens,
  GENERATED_KINDS,
  generateText,
  RUN_UNITS,
  seededRandom,
} from '../../../test/support/token-samples.js'
import { OTHER_LANGUAGE_SAMPLES, WRITTEN_SAMPLES } from '../../../test/support/token-samples-written.js'
import { textTokens } from './text-tokens.js'
import { COST_ROOTS, GROUP_RUNS } from './text-tokens-fitted.js'
import { COST_SLOTS, createCostModel } from './text-tokens-model.js'
import { decodeCosts, decodeTraits } from './text-tokens-tables.js'

function expectShare(text: string, least: number, most: number): void {
  const share = textTokens(text) / exactTokens(text)
  expect(share).toBeGreaterThanOrEqual(least)
  expect(share).toBeLessThanOrEqual(most)
}

describe('textTokens against o200k', () => {
  it.each(Object.entries(WRITTEN_SAMPLES))('is within bounds on %s', (_, text) => {
    expectShare(text, 0.95, 1.2)
  })

  it.each(Object.entries(OTHER_LANGUAGE_SAMPLES))('errs high on %s', (_, text) => {
    expectShare(text, 0.95, 1.3)
  })

  it.each(GENERATED_KINDS)('is within bounds on generated %s', (kind) => {
    expectShare(generateText(kind, 3000, seededRandom(3)), 0.95, 1.2)
  })

  it.each(RUN_UNITS)('is near on a long run of %j', (unit) => {
    expectShare(unit.repeat(1200), 0.9, 2.5)
  })
})

describe('textTokens', () => {
  const anyText = fc.oneof(fc.string(), fc.string({ unit: 'binary' }))

  it('is zero for no text and at least one for any other', () => {
    expect(textTokens('')).toBe(0)
    for (const text of [' ', '\n', 'a', '\0', '\ud800', '\uffff']) expect(textTokens(text)).toBeGreaterThan(0)
  })

  it('never falls as a text grows', () => {
    fc.assert(
      fc.property(anyText, anyText, (start, rest) => textTokens(start + rest) >= textTokens(start)),
      { seed: 1, numRuns: 500 },
    )
  })

  it.each(Object.entries(WRITTEN_SAMPLES))('gives %s no more than its lines and their breaks', (_, text) => {
    const byLine = text.split('\n').reduce((sum, line) => sum + textTokens(line) + 1, 0)
    expect(byLine).toBeGreaterThanOrEqual(textTokens(text))
  })

  it('does not overflow on millions of tokens', () => {
    expect(textTokens('龘'.repeat(3_000_000)) / textTokens('龘'.repeat(3000))).toBeCloseTo(1000, -1)
  })
})

describe('the fitted tables', () => {
  it('cover every slot and every code unit', () => {
    expect(COST_ROOTS.replaceAll('\n', '')).toHaveLength(COST_SLOTS)
    expect(decodeTraits(GROUP_RUNS).includes(0)).toBe(false)
  })

  it('are fitted at the slots that are read', () => {
    const costs = decodeCosts(COST_ROOTS)
    const model = createCostModel(decodeTraits(GROUP_RUNS), costs)
    const text = Object.values(WRITTEN_SAMPLES).join('').repeat(10)
    expect(model.slotsOf(text).reduce((sum, slot) => sum + (costs[slot] ?? 0), 0)).toBe(model.costOf(text))
  })
})
