import { describe, expect, it } from 'vitest'
import { scoreLifts, scoreTestSplit } from '../../../training/score.js'
import { classify, isRule } from './classify.js'
import { passagesOf } from './passages.js'

describe('the model', () => {
  const { english, trainedLanguages, otherLanguages } = scoreTestSplit()

  it('keeps rules ahead of other talk on the test split, and protects few that are not rules', () => {
    expect(Math.min(english.rankedAhead, trainedLanguages.rankedAhead)).toBeGreaterThan(0.93)
    expect(Math.max(english.othersProtected, trainedLanguages.othersProtected)).toBeLessThan(0.05)
    expect(english.rulesProtected).toBeGreaterThan(0.4)
  })

  it('keeps a language that it does not know ahead of small talk', () => {
    expect(otherLanguages.rankedAhead).toBeGreaterThan(0.85)
    expect(classify('Älä koskaan poista varmuuskopioita palvelimelta.').rule).toBeGreaterThan(
      classify('Thanks, that was a fun chat!').rule,
    )
  })

  it.each([
    ['Never water the ferns.', true],
    ['Secondly, always sign the guest book.', true],
    ['Never mind the ferns.', false],
    ["Don't hesitate to ask about the ferns.", false],
    ["Don't worry about it.", false],
    ['Always nice to hear from you!', false],
    ['Should we never water the ferns?', false],
  ])('takes "%s" for a rule: %s', (sentence, expected) => expect(isRule(sentence, classify(sentence))).toBe(expected))
})

describe('the lift check', () => {
  it.each(['train', 'test'] as const)('ends some rules and none that still holds, on the %s pairs', (split) => {
    const { lifted, stays } = scoreLifts(split)
    expect(stays).toEqual({ lifted: 0, replaced: 0, stays: 160 })
    expect(lifted.lifted).toBeGreaterThan(10)
  })
})

describe('passages', () => {
  const typed = (message: string) => passagesOf(message).flatMap(({ text, pasted }) => (pasted ? [] : text))

  it.each([
    ['Use e.g. pnpm. It is v9.1 here.', ['Use e.g. pnpm.', 'It is v9.1 here.']],
    ['Run `a. b` first! Then stop.', ['Run `a. b` first!', 'Then stop.']],
    ['1. Sort it\n2. Ship it', ['1. Sort it', '2. Ship it']],
    ['先测试。再提交！', ['先测试。', '再提交！']],
    ['See this:\n```\nrm -rf x\n```\nand fix it', ['See this:', 'and fix it']],
    ['```\nThe fence never closes.', ['The fence never closes.']],
    ['It says\n> Always retry.\nTypeError: x is not a function\n    at run (a.js:1:2)', ['It says']],
  ])('of %j', (message, expected) => expect(typed(message)).toEqual(expected))
})
