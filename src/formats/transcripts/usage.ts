/** The sum of a reply's token counts. A failed or unfinished reply reports none, or zeros. */
export function usedTokens(...counts: unknown[]): number | undefined {
  return (
    counts.reduce((sum: number, count) => sum + (typeof count === 'number' && count > 0 ? count : 0), 0) || undefined
  )
}
