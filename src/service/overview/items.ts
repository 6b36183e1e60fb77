import type { Control } from '../../core/conversation/control.js'
import { inEffect } from '../../core/ledger/controls.js'
import type { Correction } from '../../core/ledger/correction.js'
import type { Fold } from '../../core/ledger/fold.js'
import { type Item, isOver, itemsOf } from '../../core/ledger/items.js'
import { clip } from '../../core/text/clip.js'

export interface ShownItem extends Pick<Item, 'id' | 'text' | 'refs'> {
  kind: string
  state?: string
  reason?: string
  origin?: Item['origin']
  isDisputed?: true
  isOver: boolean
  /** The corrections that would do something to it. */
  actions: Exclude<Correction['action'], 'add'>[]
}

/** Of each kind. What binds or is owed is never left out. */
const MOST_LISTED = 200
const CAN_BE_OMITTED = ['artifact', 'decision', 'rejected', 'insight', 'formula', 'correction']
const LONGEST_RECORD = 400

/** The ledger, and what the human dropped from it, so that they can restore that. Oldest first. */
export function shownItems(fold: Fold, controls: readonly Control[]): { items: ShownItem[]; omitted: number } {
  const corrections = inEffect(controls).flatMap((control) =>
    'item' in control && control.action !== 'restore' ? control : [],
  )
  const last = fold.dialogue.moments.at(-1)
  const items = itemsOf(fold).map((item): ShownItem => {
    const isUnanswered = item.kind === 'request' && last?.kind === 'statement' && last.ref === item.refs[0]
    const wasCorrected = corrections.some(
      (control) => control.item.id === item.id && (isOver(item) || control.action === 'reword'),
    )
    const actions = isUnanswered ? [] : actionsOn(item, wasCorrected)
    const text = actions.includes('reword') ? item.text : clip(item.text, LONGEST_RECORD)
    return { ...item, text, isOver: isOver(item), actions }
  })
  const dropped = corrections.flatMap(({ action, item: { id = '', kind, text } }): ShownItem | [] =>
    action === 'drop' && !items.some((item) => item.id === id && item.isOver)
      ? { id, kind, state: 'dropped', text: clip(text, LONGEST_RECORD), refs: [], isOver: true, actions: ['restore'] }
      : [],
  )
  const counts = new Map<string, number>()
  const newest = [...items, ...dropped].reverse().filter(({ kind, isOver }) => {
    counts.set(kind, (counts.get(kind) ?? 0) + 1)
    return (counts.get(kind) ?? 0) <= MOST_LISTED || !(isOver || CAN_BE_OMITTED.includes(kind))
  })
  return { items: newest.reverse(), omitted: items.length + dropped.length - newest.length }
}

function actionsOn(item: Item, wasCorrected: boolean): ShownItem['actions'] {
  if (isOver(item)) return wasCorrected || item.kind === 'rule' || item.kind === 'request' ? ['restore'] : []
  if (item.kind === 'rule') return ['reword', 'lift', 'drop']
  if (item.state !== undefined) return ['drop']
  return wasCorrected ? ['reword', 'restore', 'drop'] : ['reword', 'drop']
}
