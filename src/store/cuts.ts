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

export interface CutStore {
  /** The conversation whose live path shares most of these keys, each of which must stand for all before it too. */
  longestPrefix(keys: readonly string[]): Promise<SharedPrefix | undefined>
  /** Whether a branch that was left has a record with this key. */
  hasLeft(id: string, key: string): Promise<boolean>
  /** The compaction that would be in use if the live path had only so many records. */
  compactionWithin(id: string, length: number): Promise<{ number: number; time: string; length: number } | undefined>
  /** Undefined once it is forgotten. */
  compactionOutput(id: string, number: number): Promise<unknown[] | undefined>
}

/** A request mostly adds a reply and its results to what is stored. */
const LIKELY_NEW = 4

export function cuts({ db }: Engine): CutStore {
  const keyed = (keys: readonly string[], live: number) =>
    db.selectFrom('records').where('key_digest', 'in', keys.map(digestOf)).where('live', '=', live)

  async function furthest(keys: readonly string[]): Promise<SharedPrefix | undefined> {
    const row = await keyed(keys, 1)
      .innerJoin('conversations', 'conversations.id', 'conversation')
      .select(['conversations.id', 'position', 'length', 'revision'])
      // A channel's keys are chosen by its tenant.
      .where('conversations.id', 'not like', 'channel/%')
      .orderBy('position', 'desc')
      .orderBy('length')
      .orderBy('records.id')
      .limit(1)
      .executeTakeFirst()
    return row && { id: row.id, shared: row.position + 1, length: row.length, revision: row.revision }
  }

  return {
    async longestPrefix(keys) {
      let best = keys.length > 0 ? await furthest(keys.slice(-LIKELY_NEW)) : undefined
      let [low, high] = [0, best ? 0 : keys.length - LIKELY_NEW]
      while (low < high) {
        const middle = (low + high) >>> 1
        const found = await furthest(keys.slice(middle, middle + 1))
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
