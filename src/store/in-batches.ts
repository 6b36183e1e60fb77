/** Keeps a statement far below either database's limit on parameters. */
const ROWS = 200

export function* inBatches<Row>(rows: readonly Row[]): Generator<Row[]> {
  for (let start = 0; start < rows.length; start += ROWS) yield rows.slice(start, start + ROWS)
}

/** An insert gives out ids in the order of its rows, but need not return them so. */
export const risingIds = (rows: readonly { id: number }[]): number[] => rows.map(({ id }) => id).sort((a, b) => a - b)
