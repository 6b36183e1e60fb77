import { expect, test } from 'vitest'
import { ago, isTime, percent, short } from './format.js'

test('a share is rounded down, but not by binary fractions', () => {
  expect([0.699, 0.57, 0.9999, 1.2].map(percent)).toEqual(['69%', '57%', '99%', '120%'])
})

test('a count has three figures', () => {
  expect([0, 769, 18_349, 200_000, 1_048_576].map(short)).toEqual(['0', '769', '18.3k', '200k', '1.05M'])
})

test("a time ahead of the browser's clock is just now, and one that is none is not shown", () => {
  const now = Date.parse('2026-03-03T12:00:00Z')
  const times = ['2026-03-03T12:05:00Z', '2026-03-03T11:01:00Z', '2026-03-02T11:00:00Z', '2026-03-01T12:00:00Z']
  expect(times.map((time) => ago(time, now))).toEqual(['just now', '59 min ago', '25 h ago', '2 days ago'])
  expect([undefined, 'soon', times[0]].map(isTime)).toEqual([false, false, true])
})
