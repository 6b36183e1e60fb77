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
  /** The conversation that has a record with this key, on any branch, if no other has but its relatives. */
  soleHolder(key: string): Promise<(Origin & { id: string }) | undefined>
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

/** This record in the conversation's relatives, on any branch. */
export async function copiesOf(db: Queries, id: string, record: number) {
  const relatives = await relativesOf(db, id)
  if (relatives.length === 0) return []
  return db
    .selectFrom('records')
    .select(['conversation', 'id', 'position', 'live', 'body'])
    .where('conversation', 'in', relatives)
    .where('key_digest', '=', db.selectFrom('records').select('key_digest').where('id', '=', record))
    .execute()
}

export function origins({ db }: Engine): OriginStore {
  return {
    async setOrigin(conversation, { opening, drifts, parent }) {
      await db
        .insertInto('origins')
        .values({ conversation, opening, drifts: Number(drifts), parent })
        .onConflict((conflict) => conflict.doNothing())
        .execute()
    },
    async soleHolder(key) {
      const holders = db
        .selectFrom('records')
        .innerJoin('origins', 'origins.conversation', 'records.conversation')
        .select(['origins.conversation as id', 'opening', 'drifts'])
        .distinct()
        .where('key_digest', '=', digestOf(key))
      const [first, second] = await holders.limit(2).execute()
      if (!first || !second) return first && { ...first, drifts: first.drifts === 1 }
      const family = [first.id, ...(await relativesOf(db, first.id))]
      if (await holders.where('origins.conversation', 'not in', family).limit(1).executeTakeFirst()) return undefined
      const eldest = await holders.orderBy('opening').limit(1).executeTakeFirst()
      return eldest && { ...eldest, drifts: eldest.drifts === 1 }
    },
    forksOf: (id) => forksOf(db, id),
  }
}
