import { type FormatName, isHostFormat } from '../../formats/format-name.js'
import type { Channel, Listed, ListQuery } from '../../store/channels.js'
import type { Store } from '../../store/store.js'
import { parseCursor } from '../ingest/cursor.js'
import { windowOf } from '../live-documents.js'
import type { UserSettings } from '../settings.js'

export interface ConversationRow extends Pick<Listed, 'id' | 'format' | 'folder' | 'updatedAt' | 'length'> {
  name: string
  kind: NonNullable<ListQuery['kind']>
  channel?: Channel
  model?: string
  /** A channel's are metered. Any other's are what its host or provider last reported, if it did. */
  contextTokens?: number
  window?: number
}

export const nameOf = ({ id, title, channel }: Listed): string => channel?.name ?? title ?? id

export async function rowOf(store: Store, listed: Listed, settings: UserSettings): Promise<ConversationRow> {
  const { id, format, folder, updatedAt, length, channel } = listed
  const row = { id, format, folder, updatedAt, length, name: nameOf(listed) }
  if (channel)
    return {
      ...row,
      kind: 'channel',
      channel,
      model: channel.model,
      contextTokens: channel.tokens,
      window: channel.window,
    }
  const cursor = parseCursor(await store.cursor(id))
  const kind = isHostFormat(format as FormatName) ? 'agent' : 'app'
  return {
    ...row,
    kind,
    model: cursor.model,
    contextTokens: cursor.contextTokens,
    window: await windowOf(cursor, settings),
  }
}

export interface RowPage {
  rows: ConversationRow[]
  hasMore: boolean
}

export async function listRows(store: Store, query: ListQuery, settings: UserSettings): Promise<RowPage> {
  const found = await store.listPage({ ...query, limit: query.limit + 1 })
  const rows = await Promise.all(found.slice(0, query.limit).map((listed) => rowOf(store, listed, settings)))
  return { rows, hasMore: found.length > rows.length }
}
