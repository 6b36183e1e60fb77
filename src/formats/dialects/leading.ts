import type { Fields } from '../json.js'
import { type Grammar, holds } from './grammar.js'

/**
 * A provider's compaction item stands for messages that are gone, so it leads, together with the user messages
 * that the provider kept before it. One that follows the agent's messages repeats them, and may be cut with them.
 */
export function countLeading(grammar: Grammar, messages: readonly Fields[]): number {
  let count = 0
  for (const [index, message] of messages.entries()) {
    const role = grammar.role(message)
    if (role === 'system') {
      if (count === index) count++
    } else if (role !== 'user') {
      const parts = grammar.parts(message)
      if (!holds(parts, 'compaction')) break
      count = index + 1
      if (holds(parts, 'call')) return endOfRound(grammar, messages, count)
    }
  }
  return count
}

function endOfRound(grammar: Grammar, messages: readonly Fields[], index: number): number {
  const next = messages[index]
  return next && grammar.role(next) !== 'agent' && holds(grammar.parts(next), 'result') ? index + 1 : index
}
