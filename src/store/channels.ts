import { sql } from 'kysely'
import { HOST_FORMATS } from '../formats/format-name.js'
import { defined } from '../formats/json.js'
import { checkId, IS_NO_CHANNEL, infoOf, insertConversation, locked, transact } from './conversations.js'
import type { Engine } from './engines/engine.js'
import { updateChannel } from './meter.js'
import type { CompactionOrigin, ConversationInfo } from './store.js'
import type { Queries } from './tables.js'

export interface ChannelOptions {
  model?: string
  window: number
  /** False where the channel has opted out. */
  autoCompaction: boolean
}

export interface Channel extends ChannelOptions {
  tenant: string
  name: string
  /** Of the last summary and the messages since. */
  tokens: number
  /** `tokens` over `window`. */
  fill: number
  /** Automatic compactions that failed in a row, and when the next may be tried. */
  failures: number
  retryAt?: string
  /** The trigger of a summary that had to wait for a tool call or a reply. It is made when the context is next read. */
  owed?: CompactionOrigin['trigger']
  /** The summary that was undone after its owner last fetched the context, which still held it. */
  unseenUndo?: number
}

export interface Listed extends ConversationInfo {
  channel?: Channel
}

export interface ListQuery {
  /** Part of the id or the title. */
  text?: string
  tenant?: string
  /** An `agent`'s is read from a transcript. An `app`'s comes through the proxy, a middleware or the library. */
  kind?: 'channel' | 'agent' | 'app'
  /** `fill` and `name` list channels alone. */
  order: 'recent' | 'fill' | 'name'
  /** With the order `name`: the last name of the page before. */
  after?: string
  offset?: number
  limit: number
}

export interface DueQuery {
  fill: number
  /** ISO times. */
  cooledBy: string
  now: string
}

export interface ChannelStore {
  /** Creates a conversation that is a channel. Returns false where it exists. */
  addChannel(id: string, channel: Pick<Channel, 'tenant' | 'name' | 'window'>): Promise<boolean>
  /** It also ends a back-off, since the change may be the cure. */
  changeChannel(id: string, options: Partial<ChannelOptions>): Promise<void>
  channel(id: string): Promise<Channel | undefined>
  listed(id: string): Promise<Listed | undefined>
  listPage(query: ListQuery): Promise<Listed[]>
  /** The ids of the channels that are due for a summary, fullest first, by one indexed query. */
  dueChannels(query: DueQuery): Promise<string[]>
  isDue(id: string, query: DueQuery): Promise<boolean>
  backOff(id: string, failures: number, retryAt: string): Promise<void>
  setOwed(id: string, owed: Channel['owed']): Promise<void>
}

const joined = (db: Queries) => db.selectFrom('conversations').leftJoin('channels', 'conversation', 'id').selectAll()

type Row = Awaited<ReturnType<ReturnType<typeof joined>['executeTakeFirstOrThrow']>>

function listedOf(row: Row): Listed {
  if (row.tenant === null) return infoOf(row)
  const channel: Channel = {
    tenant: row.tenant,
    name: row.name as string,
    window: row.window_tokens as number,
    autoCompaction: row.auto_compaction === 1,
    tokens: row.tokens as number,
    fill: row.fill as number,
    failures: row.failures as number,
    ...defined({
      model: row.model ?? undefined,
      retryAt: row.retry_at || undefined,
      owed: row.owed ?? undefined,
      unseenUndo: row.unseen_undo ?? undefined,
    }),
  }
  return { ...infoOf(row), channel }
}

export const selectDue = (db: Queries, { fill, cooledBy, now }: DueQuery) =>
  db
    .selectFrom('channels')
    .select('conversation')
    .where('fill', '>=', fill)
    .where('auto_compaction', '=', 1)
    .where('cooling_since', '<=', cooledBy)
    .where('retry_at', '<=', now)
    .orderBy('fill', 'desc')

export function selectPage(db: Queries, { text, tenant, kind, order, after, offset = 0, limit }: ListQuery) {
  let query = joined(db).limit(limit).offset(offset)
  if (text) {
    const pattern = `%${text.replace(/[!%_]/g, '!$&')}%`
    query = query.where(sql<boolean>`lower(id || coalesce(title, '')) like lower(${pattern}) escape '!'`)
  }
  if (tenant !== undefined) query = query.where('tenant', '=', tenant)
  if (after !== undefined) query = query.where('name', '>', after)
  if (kind) query = query.where(kind === 'channel' ? sql<boolean>`not (${IS_NO_CHANNEL})` : IS_NO_CHANNEL)
  if (kind === 'agent' || kind === 'app')
    query = query.where('format', kind === 'agent' ? 'in' : 'not in', HOST_FORMATS)
  if (order !== 'recent') query = query.where('fill', '>=', 0)
  if (order === 'name') return query.orderBy('tenant').orderBy('name')
  return query.orderBy(order === 'fill' ? 'fill' : 'updated_at', 'desc').orderBy('id')
}

export function channels(engine: Engine): ChannelStore {
  const { db } = engine
  async function listed(id: string): Promise<Listed | undefined> {
    const row = await joined(db).where('id', '=', checkId(id)).executeTakeFirst()
    return row && listedOf(row)
  }
  const change = (id: string, statement: (trx: Queries) => { execute(): Promise<unknown> }) =>
    locked(engine, id, async (trx) => {
      await statement(trx).execute()
      await engine.announce({ type: 'updated', conversation: id }).execute(trx)
    })
  return {
    listed,
    channel: async (id) => (await listed(id))?.channel,
    listPage: async (query) => (await selectPage(db, query).execute()).map(listedOf),
    addChannel: (id, { tenant, name, window }) =>
      transact(engine, async (trx) => {
        // Plain text fits this format, and a later message may show another.
        await insertConversation(trx, { id, format: 'openai-chat' })
        const added = await trx
          .insertInto('channels')
          .values({ conversation: id, tenant, name, window_tokens: window, auto_compaction: 1 })
          .onConflict((conflict) => conflict.doNothing())
          .returning('name')
          .execute()
        return added.length > 0
      }),
    changeChannel: (id, { model, window, autoCompaction }) =>
      change(id, (trx) =>
        updateChannel(trx, id).set({
          model,
          window_tokens: window,
          fill: window === undefined ? undefined : sql`cast(tokens as double precision) / ${window}`,
          auto_compaction: autoCompaction === undefined ? undefined : +autoCompaction,
          failures: 0,
          retry_at: '',
        }),
      ),
    dueChannels: async (query) => (await selectDue(db, query).execute()).map(({ conversation }) => conversation),
    isDue: async (id, query) =>
      (await selectDue(db, query).where('conversation', '=', id).executeTakeFirst()) !== undefined,
    setOwed: (id, owed) => change(id, (trx) => updateChannel(trx, id).set({ owed: owed ?? null })),
    backOff: (id, failures, retryAt) =>
      change(id, (trx) => updateChannel(trx, id).set({ failures, retry_at: retryAt })),
  }
}
