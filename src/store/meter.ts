import { sql } from 'kysely'
import { DIALECTS } from '../formats/dialects/index.js'
import type { ApiFormat } from '../formats/format-name.js'
import type { Fields } from '../formats/json.js'
import { compactionInUse, livePath } from './records.js'
import type { LogRecord } from './store.js'
import { fromJson, type Queries } from './tables.js'

export const updateChannel = (db: Queries, id: string) => db.updateTable('channels').where('conversation', '=', id)

const tokensOf = (format: string, messages: readonly unknown[]) =>
  messages.reduce((sum: number, message) => sum + DIALECTS[format as ApiFormat].tokens(message as Fields), 0)

/** Adds to a channel's count at the cost of the new messages. Other conversations have no count. */
export async function countAppended(trx: Queries, id: string, format: string, added: readonly LogRecord[]) {
  const messages = added.flatMap(({ message }) => (message === undefined ? [] : [message]))
  if (messages.length === 0) return
  const tokens = sql<number>`tokens + ${tokensOf(format, messages)}`
  await updateChannel(trx, id)
    .set({ tokens, fill: sql`cast(${tokens} as double precision) / window_tokens` })
    .execute()
}

/** Counts a channel's context anew, after any change but growth. */
export async function recount(trx: Queries, id: string): Promise<void> {
  const channel = await trx
    .selectFrom('channels')
    .innerJoin('conversations', 'id', 'conversation')
    .select(['format', 'window_tokens'])
    .where('conversation', '=', id)
    .executeTakeFirst()
  if (!channel) return
  const summary = await compactionInUse(trx, id)
  const later = await livePath(trx, id)
    .select('body')
    .where('position', '>=', summary?.length ?? 0)
    .execute()
  const messages = [...(summary?.messages ?? []), ...later.map(({ body }) => fromJson<LogRecord>(body).message)]
  const tokens = tokensOf(channel.format, messages)
  await updateChannel(trx, id)
    .set({ tokens, fill: tokens / channel.window_tokens })
    .execute()
}
