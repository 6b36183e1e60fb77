import { digestOf } from './digest.js'
import type { Engine } from './engines/engine.js'
import type { Queries } from './tables.js'

/** How a keeper's conversation began. */
export interface Origin {
  /** How many messages its first request had. They may be a template that others open with too. */
  opening: number
  /** That request looked like a later one of a client that rewrites its newest messages. */
  drifts: boolean
  /** The conversation that it is a fork of. */
  parent?: string
}

export interface OriginStore {
  setOrigin(id: string, origin: Origin): Promise<void>
  /** The origin of the conversation that has a record with this key, on any branch, if only one has. */
  soleOrigin(key: string): Promise<Origin | undefined>
  /** Its forks, and theirs. */
  forksOf(id: string): Promise<string[]>
}

async function forksOf(db: Queries, id: string): Promise<string[]> {
  const family = new Set([id])
  for (const parent of family)
    for (const row of await db.selectFrom('origins').select('conversation').where('parent', '=', parent).execute())
      family.add(row.conversation)
  return [...family].slice(1)
}

/** The others that were forked from it, or from what it was forked from. */
export async function relativesOf(db: Queries, id: string): Promise<string[]> {
  for (let root = id; ; ) {
    const row = await db.selectFrom('origins').select('parent').where('conversation', '=', root).executeTakeFirst()
    if (!row?.parent) return [root, ...(await forksOf(db, root))].filter((each) => each !== id)
    root = row.parent
  }
}

/** This record in a keeper's other conversations. Its key stands for the caller, the name and all that was said before. */
export const copiesOf = (db: Queries, record: number) =>
  db
    .selectFrom('records as own')
    .innerJoin('origins as owns', 'owns.conversation', 'own.conversation')
    .innerJoin('records as copy', 'copy.key_digest', 'own.key_digest')
    .innerJoin('origins', 'origins.conversation', 'copy.conversation')
    .select(['copy.conversation', 'copy.id', 'copy.position', 'copy.body'])
    .where('own.id', '=', record)
    .whereRef('copy.conversation', '!=', 'own.conversation')
    .orderBy('copy.conversation')
    .execute()

export function origins({ db }: Engine): OriginStore {
  return {
    async setOrigin(conversation, { opening, drifts, parent }) {
      await db
        .insertInto('origins')
        .values({ conversation, opening, drifts: Number(drifts), parent })
        .onConflict((conflict) => conflict.doNothing())
        .execute()
    },
    async soleOrigin(key) {
      const [row, other] = await db
        .selectFrom('records')
        .innerJoin('origins', 'origins.conversation', 'records.conversation')
        .select(['origins.conversation', 'opening', 'drifts'])
        .distinct()
        .where('key_digest', '=', digestOf(key))
        .limit(2)
        .execute()
      return row && !other ? { opening: row.opening, drifts: row.drifts === 1 } : undefined
    },
    forksOf: (id) => forksOf(db, id),
  }
}
