import type { Fold } from './fold.js'
import type { NoteEdit } from './observation.js'
import { currentNotes } from './observations.js'

/** A note of the observer's, as an item that the human can drop or reword. */
export interface NoteItem {
  id: string
  kind: NoteEdit['kind']
  /** Another model holds it to be wrong, so no briefing shows it. */
  isDisputed?: true
  text: string
  reason?: string
  origin: 'observer'
  refs: number[]
}

export const noteItems = (fold: Fold): NoteItem[] =>
  currentNotes(fold).map(({ id, kind, text, reason, refs, dispute }) => ({
    id,
    kind,
    text,
    ...(reason && { reason }),
    ...(dispute && { isDisputed: true }),
    origin: 'observer',
    refs,
  }))
