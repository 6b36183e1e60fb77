import { sql } from 'kysely'
import { livePath } from './records.js'
import type { Queries } from './tables.js'

/** Serials rise across all conversations, so no record that exists now is past this, and every later one is. */
export const NEWEST_RECORD = sql<number>`(select max(id) from records)`

/** The positions, from `from` on, of the live records whose prefix was rewritten after they were stored. */
export async function positionsAfterRewrites(db: Queries, id: string, from: number): Promise<number[]> {
  const rewrites = sql`
    select anchor.position, newest_record from compactions join records anchor on anchor.id = record
    where compactions.conversation = ${id} and anchor.live = 1
    union all
    select position, newest_record from forgotten_entries where conversation = ${id}`
  const rows = await livePath(db, id)
    .select('position')
    .where('position', '>=', from)
    .where(
      sql<boolean>`exists (
        select 1 from (${rewrites}) rewrite where rewrite.position < records.position and newest_record >= records.id)`,
    )
    .execute()
  return rows.map(({ position }) => position)
}
