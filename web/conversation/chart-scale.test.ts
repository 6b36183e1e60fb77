import { expect, test } from 'vitest'
import { gridOf, nearest, topOf } from './chart-scale.js'

test.each([
  ['shows a window that is in reach', 18_300, 24_000, [0, 10_000, 20_000, 24_000]],
  ['gives way to the window', 150_000, 210_000, [0, 100_000, 210_000]],
  ['leaves out a window that would flatten the line', 900, 128_000, [0, 500, 1000]],
  ['goes past the window with the line', 300_000, 200_000, [0, 100_000, 300_000, 200_000]],
  ['needs no window', 1, undefined, [0, 1]],
])('the grid %s', (_, peak, window, lines) => {
  expect(gridOf(topOf(peak, window), window)).toEqual(lines)
})

test('of the two points of a drop, the pointer finds the one after it', () => {
  expect(nearest([0, 10, 10, 20], 9)).toBe(2)
})
