import { startsContext } from '../../core/conversation/entry.js'
import { DIALECTS } from '../../formats/dialects/index.js'
import type { ApiFormat } from '../../formats/format-name.js'
import { fields } from '../../formats/json.js'
import type { CompactionRecord, LogRecord } from '../../store/store.js'
import { entryTokens } from '../ingest/live-fold.js'

/** All that the chart needs of a record. */
export interface RecordSize {
  tokens: number
  ref?: number
  time?: string
  /** A host's own summary, or a briefing that it was given: the model sees nothing earlier. */
  startsContext: boolean
}

export interface GrowthPoint {
  /** How many records the conversation had. */
  length: number
  tokens: number
  ref: number
  time?: string
  /** On the point just after a compaction: its number, or `host` for one that only the log shows. */
  cut?: number | 'host'
}

const MOST_POINTS = 400
const USUAL_OVERHEAD = 20_000
const MOST_SCALE = 2
const ECHO_RECORDS = 4

export function sizeOf({ entries, message }: LogRecord, format: string): RecordSize {
  const placed = entries.map((entry) => ({ ...entry, message: 0 }))
  return {
    tokens:
      message === undefined
        ? placed.reduce((sum, entry) => sum + entryTokens(entry), 0)
        : DIALECTS[format as ApiFormat].tokens(fields(message)),
    ref: entries.findLast(({ ref }) => ref !== undefined)?.ref,
    time: entries.findLast(({ time }) => time)?.time,
    startsContext: message === undefined && placed.some(startsContext),
  }
}

/**
 * The size of the context after each record and each compaction that stands. A long series is thinned. `reported` is
 * the present size by a better count than our estimate.
 */
export function growthOf(
  sizes: readonly RecordSize[],
  compactions: readonly CompactionRecord[],
  reported?: number,
): GrowthPoint[] {
  const standing = compactions
    .filter(({ state }) => state === 'in-use' || state === 'superseded')
    .sort((a, b) => a.length - b.length || a.number - b.number)
  const points: GrowthPoint[] = []
  let last: GrowthPoint = { length: 0, tokens: 0, ref: 0 }
  let next = 0
  let lastCut = -Infinity
  const add = (point: GrowthPoint) => {
    points.push(point)
    last = point
    if (typeof point.cut === 'number') lastCut = point.length
  }
  for (const { tokens, ref = last.ref, time = last.time, startsContext } of sizes) {
    const point = { length: last.length + 1, ref, time }
    // Within a few records, a host logs the briefing that it was given, which is the compaction just drawn.
    const cut = startsContext && last.tokens > 0 && point.length - lastCut > ECHO_RECORDS ? 'host' : undefined
    add({ ...point, tokens: startsContext ? tokens : last.tokens + tokens, cut })
    for (let each = standing[next]; each?.length === point.length; each = standing[++next])
      add({ ...point, tokens: each.receipt.tokensAfter, time: each.time, cut: each.number })
  }
  return thinned(reported === undefined || points.at(-1)?.tokens === 0 ? points : endingAt(points, reported))
}

/** A host's count holds what its log does not: a system prompt and tools, which stay, and reasoning, which grows. */
function endingAt(points: GrowthPoint[], reported: number): GrowthPoint[] {
  const estimated = points.at(-1)?.tokens ?? 1
  const grown = Math.max(1, (reported - USUAL_OVERHEAD) / estimated)
  const scale = Math.min(reported / estimated, grown, MOST_SCALE)
  return points.map((point) => ({ ...point, tokens: Math.round(reported + (point.tokens - estimated) * scale) }))
}

/** Keeps both sides of every drop, so that no peak is lost. */
function thinned(points: GrowthPoint[]): GrowthPoint[] {
  const stride = Math.ceil(points.length / MOST_POINTS)
  return points.filter(({ cut, tokens }, index) => {
    const following = points[index + 1]
    return (
      index % stride === 0 ||
      cut !== undefined ||
      !following ||
      following.cut !== undefined ||
      following.tokens < tokens
    )
  })
}
