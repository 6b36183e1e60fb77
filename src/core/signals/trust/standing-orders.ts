import type { Fold } from '../../ledger/fold.js'
import type { Statement } from '../../ledger/moment.js'
import type { Passage } from '../../speech/passages.js'
import { ownPassages } from './talk.js'

/** A sentence of the human's, what it demands, and the entries between which it holds. */
export interface StandingOrder<Demand> {
  demand: Demand
  text: string
  from: number
  until: number
}

const FOR_NOW = /\b(?:yet|for now|right now|this time|for this|today|until|at the moment)\b/i
const LASTS = /\b(?:always|never|every|each|whenever|any ?time|ever|off[- ]limits)\b/i
/** Each is checked against every call, so only the newest are. */
const ORDERS_KEPT = 40

/**
 * The orders that `demandsOf` can read. A rule holds until it is lifted or replaced. A sentence that may be meant for
 * one task only holds until the human's next message.
 */
export function standingOrders<Demand>(
  { dialogue, rules }: Fold,
  demandsOf: (passage: Passage) => Demand[],
): StandingOrder<Demand>[] {
  const orders: StandingOrder<Demand>[] = []
  const add = (passage: Passage, from: number, until: number) =>
    orders.push(...demandsOf(passage).map((demand) => ({ demand, text: passage.text, from, until })))
  const ruled = new Map(rules.all.map((rule) => [rule.passage, rule]))
  const isAccountedFor = (passage: Passage) => ruled.has(passage) || rules.repeated.has(passage)
  const statements = dialogue.moments.filter((moment): moment is Statement => moment.kind === 'statement')

  for (const [index, statement] of statements.entries()) {
    for (const passage of ownPassages(statement)) {
      if (demandsOf(passage).length === 0) continue
      const { text, reading } = passage
      if (isAccountedFor(passage) && !FOR_NOW.test(text)) continue
      const lasts = !FOR_NOW.test(text) && (LASTS.test(text) || reading.rule >= 0.7)
      add(passage, statement.ref, (lasts ? undefined : statements[index + 1]?.ref) ?? Number.POSITIVE_INFINITY)
    }
  }
  for (const { passage, statement, refs, state, endedBy } of rules.all) {
    // A rule lifted by hand has no time of ending, so nothing can be held against it.
    if ((state !== 'active' && !endedBy) || (!statement.byHand && FOR_NOW.test(passage.text))) continue
    if (statement.byHand || ownPassages(statement).length > 0)
      add(passage, refs[0] ?? statement.ref, endedBy?.statement.ref ?? Number.POSITIVE_INFINITY)
  }
  return orders.sort((a, b) => a.from - b.from).slice(-ORDERS_KEPT)
}
