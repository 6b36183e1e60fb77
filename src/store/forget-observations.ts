import type { HumanControl, Observed } from '../core/conversation/control.js'
import { FORGOTTEN } from './blank.js'
import { fromJson, type Queries, toJson } from './tables.js'

/**
 * Erases the observations that were made once the record at `position` was there, or from the ISO time `since` on.
 * A model may have put anything that it saw in other words, so they go whole.
 */
export async function eraseObservations(
  trx: Queries,
  id: string,
  { position = 0, since = '' }: { position?: number; since?: string },
): Promise<void> {
  const later = trx.selectFrom('records').select('id').where('conversation', '=', id).where('position', '>=', position)
  const erased = await trx
    .deleteFrom('observations')
    .where('conversation', '=', id)
    .where('created_at', '>=', since)
    .where('record', 'in', later)
    .returning('body')
    .execute()
  const edits = erased.flatMap(({ body }) => fromJson<Observed>(body).edits)
  const notes = new Set(edits.flatMap((edit) => ('quote' in edit ? edit.text : [])))
  if (notes.size === 0) return
  // A control names the note that it struck out by its words. What the human put in its place stays.
  for (const row of await trx.selectFrom('controls').selectAll().where('conversation', '=', id).execute()) {
    const control = fromJson<HumanControl>(row.body)
    if (!('item' in control && control.item.id?.startsWith('note-') && notes.has(control.item.text))) continue
    const body = toJson({ ...control, item: { ...control.item, text: FORGOTTEN } })
    await trx.updateTable('controls').set({ body }).where('id', '=', row.id).execute()
  }
}
