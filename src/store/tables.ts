import type { Generated, Kysely, Selectable } from 'kysely'
import type { CutTables } from './cut-tables.js'
import type { ObservationTables } from './observation-tables.js'
import type { ServiceTables } from './service-tables.js'

/** JSON text. Both databases mangle NUL and lone surrogates, which JSON escapes. */
export type Json = string

export interface Tables extends CutTables, ObservationTables, ServiceTables {
  schema_version: { version: number }
  conversations: {
    id: string
    format: string
    source: Json | null
    folder: Json | null
    title: Json | null
    cursor: Json | null
    created_at: string
    updated_at: string
    length: Generated<number>
    last_ref: Generated<number>
    revision: Generated<number>
    /** The last record of the live path. */
    head: number | null
  }
  records: {
    id: Generated<number>
    conversation: string
    parent: number | null
    position: number
    /** 1 on the path from the head, which saves walking the parents. */
    live: number
    last_ref: number
    written_at: string
    key: Json | null
    key_digest: string | null
    digest: string
    body: Json
  }
  /** What the search index points at. A long entry has several. */
  passages: { id: Generated<number>; record: number; ref: number }
  compactions: {
    conversation: string
    number: number
    record: number
    created_at: string
    undone: number
    /** The newest record when it was made or undone. Up to there, what follows it was written for another context. */
    newest_record: Generated<number>
    was_read: Generated<number>
    triggered_by: 'auto' | 'manual'
    utility_model: string
    summarized_count: number
    receipt: Json
    /** Null once an entry that it may quote is forgotten. */
    messages: Json | null
  }
  controls: { id: Generated<number>; conversation: string; body: Json }
  project_rules: { id: Generated<number>; folder: Json; digest: string; text: Json }
  threads: { conversation: string; position: number; body: Json }
  forgotten_conversations: { digest: string }
  /** With where it was, and the newest record when it went. */
  forgotten_entries: {
    conversation: string
    digest: string
    position: Generated<number>
    newest_record: Generated<number>
  }
}

export type Queries = Kysely<Tables>
export type ConversationRow = Selectable<Tables['conversations']>

export const toJson = (value: unknown): Json => JSON.stringify(value)
export const fromJson = <Value>(json: Json): Value => JSON.parse(json)
export const optionalText = (json: Json | null): string | undefined => (json === null ? undefined : fromJson(json))
