import type { Fields } from '../json.js'
import { type Grammar, holds, isBound, type Parsed, parse } from './grammar.js'
import { countLeading } from './leading.js'

/** The messages from `start` on without bound reasoning, unless the cut itself rules them out. */
export function cutTail(grammar: Grammar, messages: readonly Fields[], start: number): Fields[] | undefined {
  const first = messages[start]
  if (!first) return start === messages.length ? [] : undefined
  const leading = countLeading(grammar, messages)
  if (start < leading) return undefined

  const opening = parse(grammar, first)
  if (opening.role !== 'agent' && holds(opening.parts, 'result')) return undefined
  const previous = start > leading ? messages[start - 1] : undefined
  // Neighbouring messages of the agent are one reply.
  if (opening.role === 'agent' && previous && grammar.role(previous) === 'agent') return undefined

  const kept = messages.slice(start).map((message) => parse(grammar, message))
  // A provider ignores all that precedes its compaction item, which would be the briefing.
  if (kept.some(({ parts }) => holds(parts, 'compaction'))) return undefined
  return openLoopIsBound(kept) ? undefined : grammar.unbind(messages, start)
}

/** An unfinished tool loop must keep its reasoning, and bound reasoning cannot follow a briefing. */
function openLoopIsBound(kept: readonly Parsed[]): boolean {
  const last = kept.findLastIndex(({ role }) => role === 'agent')
  if (!awaitsModel(kept, last)) return false
  // Walk back through the loop: it began at the first gap between two replies that holds no result.
  let gap: 'none' | 'words' | 'results' = 'none'
  for (const { role, parts } of kept.slice(0, last + 1).reverse()) {
    if (role === 'agent') {
      if (gap === 'words') return false
      if (parts.some(isBound)) return true
      gap = 'none'
    } else if (holds(parts, 'result')) gap = 'results'
    else if (role === 'user' && gap === 'none') gap = 'words'
  }
  return false
}

function awaitsModel(kept: readonly Parsed[], lastReply: number): boolean {
  const paused = kept[lastReply]?.parts.at(-1)?.type === 'call'
  return paused || kept.slice(lastReply + 1).some(({ parts }) => holds(parts, 'result'))
}
