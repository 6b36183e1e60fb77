import { expect, test } from 'vitest'
import type { CompactionRecord } from '../../store/store.js'
import { growthOf, type RecordSize } from './growth.js'

const sizes = (...tokens: number[]): RecordSize[] =>
  tokens.map((each, index) => ({ tokens: Math.abs(each), ref: index + 1, startsContext: each < 0 }))
const cut = (number: number, length: number, tokensAfter: number, state: CompactionRecord['state'] = 'superseded') =>
  ({ number, length, state, receipt: { tokensAfter } }) as CompactionRecord
const line = (...args: Parameters<typeof growthOf>) =>
  growthOf(...args).map(({ tokens, cut }) => (cut ? `${tokens} by ${cut}` : tokens))

test('the context grows with each record, and drops at the compactions that stand', () => {
  const compactions = [
    cut(1, 2, 30),
    cut(2, 3, 5, 'undone'),
    cut(3, 4, 40),
    cut(4, 4, 35, 'in-use'),
    cut(5, 1, 9, 'off-path'),
  ]
  expect(line(sizes(100, 100, 100, 100, 100), compactions)).toEqual([
    100,
    200,
    '30 by 1',
    130,
    230,
    '40 by 3',
    '35 by 4',
    135,
  ])
})

test("a host's own summary is a drop, and its copy of our briefing is not a second one", () => {
  expect(line(sizes(-20, 100, -30, 100), [])).toEqual([20, 120, '30 by host', 130])
  expect(line(sizes(100, 100, 0, -32, 100), [cut(1, 2, 30)])).toEqual([100, 200, '30 by 1', 30, 32, 132])
})

test.each([
  ['a little more is the system prompt', 110_000, [60_000, 110_000]],
  ['much more has grown with the conversation', 220_000, [120_000, 220_000]],
  ['less shrinks all of it', 50_000, [25_000, 50_000]],
])('the line ends at what the host reported: %s', (_, reported, expected) => {
  expect(line(sizes(50_000, 50_000), [], reported)).toEqual(expected)
})

test('a long line is thinned, but keeps its peaks and its end', () => {
  const points = growthOf(sizes(...Array(50_000).fill(10)), [cut(1, 12_347, 7), cut(2, 40_001, 7)])
  expect(points.length).toBeLessThan(410)
  expect(points.map(({ tokens }) => tokens)).toEqual(expect.arrayContaining([123_470, 7, 276_547, 99_997]))
})
