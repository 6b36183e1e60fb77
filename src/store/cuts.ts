import { type OriginStore, origins } from './cut-origins.js'
import { digestOf } from './digest.js'
import type { Engine } from './engines/engine.js'
import { fromJson } from './tables.js'

export interface SharedPrefix {
  id: string
  /** How many records of its live path have the keys that were given. */
  shared: number
  /** All records of its live path. */
  length: number
  revision: number
}

export interface CutStore extends OriginStore {
  /** The conversation, or this one, whose live path shares most of these keys. Each must stand for all before it too. */
  longestPrefix(keys: readonly string[], id?: string): Promise<SharedPrefix | undefined>
  /** The newest few conversations whose live path ends with this key. */
  endingAt(key: string): Promise<SharedPrefix[]>
  /** Whether a branch that was left has a record with this key. */
  hasLeft(id: string, key: string): Promise<boolean>
  /** The compaction that would be in use if the live path had only so many records. */
  compactionWithin(id: string, length: number): Promise<{ number: number; time: string; length: number } | undefined>
  /** Undefined once it is forgotten. */
  compactionOutput(id: string, number: number): Promise<unknown[] | undefined>
}

/** A request mostly adds a reply and its results to what is stored. */
const LIKELY_NEW = 4
const FEW = 8

export function cuts(engine: Engine): CutStore {
  const { db } = engine
  const keyed = (keys: readonly string[], live: number) =>
    db.selectFrom('records').where('key_digest', 'in', keys.map(digestOf)).where('live', '=', live)

  /** Only a keeper's conversations have an origin. Other writers choose their own keys. */
  const holding = (keys: readonly string[]) =>
    keyed(keys, 1)
      .innerJoin('origins', 'origins.conversation', 'records.conversation')
      .innerJoin('conversations', 'conversations.id', 'records.conversation')
      .select(['conversations.id', 'length', 'revision'])
      .select((row) => row('position', '+', 1).as('shared'))

  const furthest = (keys: readonly string[], id?: string) =>
    (id === undefined ? holding(keys) : holding(keys).where('records.conversation', '=', id))
      .orderBy('position', 'desc')
      .orderBy('length')
      .orderBy('records.id')
      .limit(1)
      .executeTakeFirst()

  return {
    ...origins(engine),
    endingAt: (key) =>
      holding([key]).whereRef('head', '=', 'records.id').orderBy('records.id', 'desc').limit(FEW).execute(),
    async longestPrefix(keys, id) {
      let best = keys.length > 0 ? await furthest(keys.slice(-LIKELY_NEW), id) : undefined
      let [low, high] = [0, best ? 0 : keys.length - LIKELY_NEW]
      while (low < high) {
        const middle = (low + high) >>> 1
        const found = await furthest(keys.slice(middle, middle + 1), id)
        if (found) [best, low] = [found, middle + 1]
        else high = middle
      }
      return best
    },
    hasLeft: async (id, key) =>
      (await keyed([key], 0).select('id').where('conversation', '=', id).executeTakeFirst()) !== undefined,
    async compactionWithin(id, length) {
      const row = await db
        .selectFrom('compactions')
        .innerJoin('records', 'records.id', 'record')
        .select(['number', 'created_at', 'position'])
        .where('compactions.conversation', '=', id)
        .where('live', '=', 1)
        .where('position', '<', length)
        .where('undone', '=', 0)
        .where('messages', 'is not', null)
        .orderBy('number', 'desc')
        .limit(1)
        .executeTakeFirst()
      return row && { number: row.number, time: row.created_at, length: row.position + 1 }
    },
    async compactionOutput(id, number) {
      const row = await db
        .selectFrom('compactions')
        .select('messages')
        .where('conversation', '=', id)
        .where('number', '=', number)
        .executeTakeFirst()
      return row?.messages ? fromJson<unknown[]>(row.messages) : undefined
    },
  }
}
