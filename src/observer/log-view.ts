import type { Fold } from '../core/ledger/fold.js'
import { momentAt } from '../core/ledger/observations.js'
import { clip } from '../core/text/clip.js'
import { textTokens } from '../core/tokens/text-tokens.js'
import { lineOf, type Source, sourceAt } from './source.js'

export interface Unread {
  lines: string[]
  tokens: number
  /** It starts after this reference. */
  from: number
  /** The reference of the last line. */
  readTo: number
  /** The room was too small for the rest. */
  hasMore: boolean
}

/** A call with this many after it will get no result. */
const MOST_PARALLEL = 12
/** With fewer tokens left than this, the search for lines that fit is over. */
const SHORTEST_LINE = 40

/** The references that a model can be shown. Calls that still wait for their results are left for later. */
export function readableRefs({ dialogue: { moments }, work }: Fold): number[] {
  const waitingFrom = moments.findLastIndex((moment) => moment.kind !== 'step') + 1
  const waiting = moments
    .slice(waitingFrom)
    .slice(-MOST_PARALLEL)
    .find((each) => each.kind === 'step' && each.outcome === 'none')
  const refs = new Set(
    moments.flatMap((moment) => (moment.kind === 'step' && moment.role === 'ignore' ? [] : moment.ref)),
  )
  const plan = work.facts.get('Plan')
  // A host may repeat a plan right after the call that proposed it.
  const before = plan && moments.findLast(({ ref }) => ref < plan.ref)
  if (plan && !(before?.kind === 'step' && before.role === 'propose-plan')) refs.add(plan.ref)
  return [...refs].filter((ref) => ref < (waiting?.ref ?? Infinity)).sort((a, b) => a - b)
}

/** The entries after `from`, as far as they fit in `room` tokens. The first always does, cut short if need be. */
export function unread(fold: Fold, from: number, room: number): Unread {
  const view: Unread = { lines: [], tokens: 0, from, readTo: from, hasMore: false }
  // Notes on a message that the agent has not yet acted on would be overtaken at once.
  const refs = readableRefs(fold)
  const actedOn = refs.findLastIndex((ref) => momentAt(fold.dialogue.moments, ref)?.kind !== 'statement')
  for (const ref of refs.slice(0, actedOn + 1).filter((each) => each > from)) {
    const whole = lineOf(sourceAt(fold, ref) as Source)
    const tokens = textTokens(whole)
    if (view.lines.length > 0 && view.tokens + tokens > room) return { ...view, hasMore: true }
    view.lines.push(tokens > room ? clip(whole, Math.floor((whole.length * room) / tokens)) : whole)
    view.tokens += Math.min(tokens, room)
    view.readTo = ref
  }
  return view
}

/** As many of these entries as fit in `room` tokens, taken in the order given and shown in the log's. */
export function linesAt(fold: Fold, refs: Iterable<number>, room: number, length = Infinity): string[] {
  const shown: [ref: number, line: string][] = []
  let left = room
  for (const ref of new Set(refs)) {
    const source = left > SHORTEST_LINE ? sourceAt(fold, ref) : undefined
    const line = source && clip(lineOf(source), length)
    const tokens = line ? textTokens(line) : 0
    if (!line || tokens > left) continue
    shown.push([ref, line])
    left -= tokens
  }
  return shown.sort(([a], [b]) => a - b).map(([, line]) => line)
}
