import { type FindingItem, findingItems } from './findings.js'
import type { Fold } from './fold.js'
import { type LedgerItem, ledgerOf } from './ledger.js'
import { type NoteItem, noteItems } from './observed-items.js'

/** All that has an id which the human can correct. A finding or note has no state. */
export type Item = (LedgerItem & { reason?: undefined }) | ((FindingItem | NoteItem) & { state?: undefined })

/** The ledger, the findings and the observer's notes as one list, in order of time. */
export function itemsOf(fold: Fold): Item[] {
  const { items } = ledgerOf(fold, fold.dialogue.standing())
  // The findings tell these with their reasons, and without those that the human dropped.
  const rest = items.filter(({ kind }) => kind !== 'decision' && kind !== 'rejected')
  return [...rest, ...findingItems(fold), ...noteItems(fold)].sort((a, b) => (a.refs[0] ?? 0) - (b.refs[0] ?? 0))
}

const OVER = new Set([
  'lifted',
  'replaced',
  'answered',
  'cancelled',
  'granted',
  'refused',
  'ended',
  'done',
  'overtaken',
])

export const isOver = ({ state }: Item): boolean => OVER.has(state ?? '')
