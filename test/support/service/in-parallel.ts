/** Calls `each` for the numbers below `count`, `width` at a time. */
export async function inParallel(
  count: number,
  width: number,
  each: (index: number) => Promise<unknown>,
): Promise<void> {
  let next = 0
  async function lane(): Promise<void> {
    while (next < count) await each(next++)
  }
  await Promise.all(Array.from({ length: width }, lane))
}
