/** Round values from 0 up to at least `most`, about `count` of them. */
function ticksTo(most: number, count = 4): number[] {
  const rough = Math.max(1, most / count)
  const power = 10 ** Math.floor(Math.log10(rough))
  const step = ([1, 2, 5].find((each) => each * power >= rough) ?? 10) * power
  return Array.from({ length: Math.max(1, Math.ceil(most / step)) + 1 }, (_, index) => index * step)
}

/** The top of the chart. A window far above the line would flatten it, so it is then left out of the picture. */
export function topOf(peak: number, window: number | undefined): number {
  return window !== undefined && window <= peak * 4 ? Math.max(window, peak) : (ticksTo(peak).at(-1) ?? 1)
}

/** The values that get a line: round ones, and the window in the place of any that is close to it. */
export function gridOf(top: number, window: number | undefined): number[] {
  const ticks = ticksTo(top).filter((tick) => tick <= top)
  if (window === undefined || window > top) return ticks
  return [...ticks.filter((tick) => Math.abs(tick - window) > top / 8), window]
}

/** The index of the value that is closest to `target`. Of equals, the last. */
export function nearest(values: readonly number[], target: number): number {
  const distance = (index: number) => Math.abs((values[index] ?? 0) - target)
  return values.reduce((best, _, index) => (distance(index) <= distance(best) ? index : best), 0)
}
