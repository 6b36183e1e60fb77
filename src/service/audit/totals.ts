import type { AuditedCompaction, AuditedItem } from './audit-records.js'

export type Tally = Record<AuditedItem['native'], number>

const median = (numbers: number[]) => {
  const sorted = numbers.toSorted((a, b) => a - b)
  const middle = (sorted.length - 1) / 2
  return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2
}

function tally(appearances: readonly AuditedItem['native'][]): Tally {
  const counts = { verbatim: 0, partly: 0, missing: 0, unreadable: 0 }
  for (const each of appearances) counts[each]++
  return counts
}

/** An item counts once for each compaction at which it was in force. */
export function totalsOf(compactions: readonly AuditedCompaction[]) {
  const waits = compactions.flatMap(({ wait }) => wait ?? [])
  const of = (kind: AuditedItem['kind']) => {
    const items = compactions.flatMap(({ items }) => items).filter((item) => item.kind === kind)
    return {
      count: items.length,
      native: tally(items.map(({ native }) => native)),
      threadkeep: tally(items.map(({ threadkeep }) => threadkeep)),
    }
  }
  return {
    compactions: compactions.length,
    waits: {
      count: waits.length,
      estimated: waits.filter(({ isEstimate }) => isEstimate).length,
      totalMs: waits.reduce((sum, { ms }) => sum + ms, 0),
      medianMs: median(waits.map(({ ms }) => ms)),
    },
    threadkeepMedianMs: median(compactions.map(({ threadkeep }) => threadkeep.ms)),
    rules: of('rule'),
    requests: of('request'),
  }
}
