import { sql } from 'kysely'
import { changing, updateConversation } from './conversations.js'
import { digestOf } from './digest.js'
import type { Engine } from './engines/engine.js'
import type { LogRecord } from './store.js'
import { fromJson, optionalText, type Queries } from './tables.js'

/** A record with its place in the tree of all branches. */
export interface TreeNode {
  /** Rises in the order of writing. */
  serial: number
  parent?: { serial: number; key?: string }
  position: number
  isLive: boolean
  digest: string
  createdAt: string
  record: LogRecord
}

export interface TreeQuery {
  liveOnly?: boolean
  keys?: readonly string[]
  /** Bounds on `serial`, both left out. */
  after?: number
  before?: number
  newestFirst?: boolean
  limit: number
}

export interface TreeStore {
  nodes(id: string, query: TreeQuery): Promise<TreeNode[]>
  /** Makes the live path end at this record, on whatever branch it is. With null, the path becomes empty. */
  moveHead(id: string, serial: number | null): Promise<void>
}

function selectNodes(db: Queries, id: string, { liveOnly, keys, after, before, newestFirst, limit }: TreeQuery) {
  let query = db
    .selectFrom('records as node')
    .leftJoin('records as parent', 'parent.id', 'node.parent')
    .selectAll('node')
    .select('parent.key as parent_key')
    .where('node.conversation', '=', id)
    .where('node.live', 'in', liveOnly ? [1] : [0, 1])
  if (keys) return query.where('node.key_digest', 'in', keys.map(digestOf)).limit(limit)
  if (after !== undefined) query = query.where('node.id', '>', after)
  if (before !== undefined) query = query.where('node.id', '<', before)
  // Along one path, both orders are the same, and the position has an index.
  return query.orderBy(liveOnly ? 'node.position' : 'node.id', newestFirst ? 'desc' : 'asc').limit(limit)
}

/** From a record up to its first ancestor on the live path. */
const ascent = (serial: number) => sql`
  with recursive ascent as (
    select id, parent, position, live from records where id = ${serial}
    union all
    select up.id, up.parent, up.position, up.live from ascent join records up on up.id = ascent.parent
    where ascent.live = 0
  )`

async function relink(trx: Queries, id: string, serial: number | null): Promise<void> {
  const fork = sql<{ kept: number }>`${ascent(serial ?? 0)} select position + 1 as kept from ascent where live = 1`
  await trx
    .updateTable('records')
    .set({ live: 0 })
    .where('conversation', '=', id)
    .where('live', '=', 1)
    .where('position', '>=', (await fork.execute(trx)).rows[0]?.kept ?? 0)
    .execute()
  await sql`${ascent(serial ?? 0)} update records set live = 1 where id in (select id from ascent)`.execute(trx)
}

export function tree(engine: Engine): TreeStore {
  return {
    nodes: async (id, query) =>
      (await selectNodes(engine.db, id, query).execute()).map((row) => ({
        serial: row.id,
        parent: row.parent === null ? undefined : { serial: row.parent, key: optionalText(row.parent_key) },
        position: row.position,
        isLive: row.live === 1,
        digest: row.digest,
        createdAt: row.written_at,
        record: fromJson(row.body),
      })),
    moveHead: (id, serial) =>
      changing(
        engine,
        id,
        async (trx, { revision }) => {
          const own = trx.selectFrom('records').select(['position', 'last_ref']).where('conversation', '=', id)
          const head = serial === null ? undefined : await own.where('id', '=', serial).executeTakeFirstOrThrow()
          await relink(trx, id, serial)
          await updateConversation(trx, id)
            .set({ head: serial, length: head ? head.position + 1 : 0, last_ref: head?.last_ref ?? 0 })
            .set({ revision: revision + 1 })
            .execute()
        },
        'messages',
      ),
  }
}
