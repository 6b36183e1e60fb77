import type { Compaction } from '../../src/core/compaction/compact-conversation.js'
import type { Correction } from '../../src/core/ledger/correction.js'
import type { ServiceSettings, SettingsChange } from '../../src/service/channels/settings.js'
import type { Preview } from '../../src/service/overview/briefings.js'
import type { ConversationView } from '../../src/service/overview/conversation-view.js'
import type { ShownEntry } from '../../src/service/overview/log-page.js'
import type { RowPage } from '../../src/service/overview/rows.js'
import type { NamedHits } from '../../src/service/overview/search.js'
import type { Answer } from '../../src/service/query.js'
import type { Redirect } from '../../src/service/steer.js'
import { request } from './request.js'
import { type Query, queryString } from './route.js'

const overview = <Reply>(name: string, query: Query) => request<Reply>('GET', `overview/${name}${queryString(query)}`)

export const listConversations = (query: Query) => overview<RowPage>('list', query)
export const searchAll = (q: string, cursor?: string) => overview<NamedHits>('search', { q, cursor })
export const readSettings = () => request<ServiceSettings>('GET', 'settings')
export const changeSettings = (change: SettingsChange) => request<ServiceSettings>('PATCH', 'settings', change)

export interface Key {
  id: string
  /** Null for an admin's. */
  tenant: string | null
  label: string | null
  created_at: string
}

export const listKeys = () => request<{ keys: Key[] }>('GET', 'keys')
export const createKey = (tenant: string) => request<Key & { token: string }>('POST', 'keys', { tenant })
export const revokeKey = (id: string) => request('DELETE', `keys/${id}`)

export function conversationApi(id: string) {
  const path = `conversations/${encodeURIComponent(id)}`
  const post = <Reply>(name: string, body: object = {}) => request<Reply>('POST', `${path}/${name}`, body)
  return {
    view: () => overview<ConversationView>('view', { id }),
    log: (from: number, count: number) => overview<ShownEntry[]>('log', { id, from, count }),
    entry: (at: { ref: number } | { position: number }) => overview<ShownEntry>('entry', { id, ...at }),
    briefing: (number: number) => overview<{ text: string }>('briefing', { id, number }),
    preview: () => overview<Preview>('preview', { id }),
    search: (q: string, cursor?: string) => overview<NamedHits>('search', { id, q, cursor }),
    compact: () => post<Pick<Compaction, 'status' | 'receipt'>>('compact'),
    undo: () => post('undo'),
    correct: (correction: Correction) => post('correct', correction),
    redirect: (topics: Redirect) => post('redirect', topics),
    pin: (what: { text: string } | { ref: number }) => post('pin', what),
    query: (question: string) => post<Answer>('query', { question }),
    setAutoCompaction: (isOn: boolean) => request('PATCH', path, { auto_compaction: isOn }),
    remove: () => request('DELETE', path),
  }
}

export type ConversationApi = ReturnType<typeof conversationApi>
