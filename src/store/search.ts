import { sql } from 'kysely'
import { redact } from '../core/secrets/redact.js'
import type { Draft } from '../formats/draft.js'
import { isOwnSearch } from '../formats/own-searches.js'
import { FORGOTTEN } from './blank.js'
import type { Engine } from './engines/engine.js'
import type { LogRecord, SearchMatch, SearchRange } from './store.js'
import { fromJson, type Queries } from './tables.js'
import { entryText, termsOf } from './terms.js'

/** Keeps a passage within PostgreSQL's limit of 1 MB. */
const TERMS_IN_A_PASSAGE = 5000
/** More repeats add little to a rank, and much to the index of a log file. */
const MOST_REPEATS = 4
const TERMS_IN_A_QUERY = 64

export async function indexEntries(
  engine: Engine,
  trx: Queries,
  record: number,
  entries: readonly Draft[],
): Promise<void> {
  for (const entry of entries) {
    const text = entryText(entry)
    if (entry.ref === undefined || text === FORGOTTEN || isOwnSearch(entry)) continue
    const terms = withFewRepeats(termsOf(redact(text), 'index'))
    for (let start = 0; start < terms.length; start += TERMS_IN_A_PASSAGE) {
      const { id } = await trx
        .insertInto('passages')
        .values({ record, ref: entry.ref })
        .returning('id')
        .executeTakeFirstOrThrow()
      await engine.index(id, terms.slice(start, start + TERMS_IN_A_PASSAGE)).execute(trx)
    }
  }
}

function withFewRepeats(terms: readonly string[]): string[] {
  const counts = new Map<string, number>()
  return terms.filter((term) => {
    const count = (counts.get(term) ?? 0) + 1
    counts.set(term, count)
    return count <= MOST_REPEATS
  })
}

export async function search(engine: Engine, query: string, range: SearchRange): Promise<SearchMatch[]> {
  const terms = [...new Set(termsOf(query, 'query'))].slice(0, TERMS_IN_A_QUERY)
  if (terms.length === 0) return []
  const withAll = await ranked(engine, terms, 'all', range)
  const isPastTheEnd = async () =>
    range.offset > 0 && (await ranked(engine, terms, 'all', { ...range, offset: 0, limit: 1 })).length > 0
  return withAll.length > 0 || (await isPastTheEnd()) ? withAll : ranked(engine, terms, 'any', range)
}

async function ranked(
  engine: Engine,
  terms: string[],
  need: 'all' | 'any',
  range: SearchRange,
): Promise<SearchMatch[]> {
  const { conversationId, offset, limit } = range
  const { rows } = await sql<{ conversation: string; ref: number; body: string }>`
    with matches as materialized (${engine.matching(terms, need)}),
    best as (
      select record, ref, max(score) as score
      from matches cross join passages cross join records
      where passages.id = passage and records.id = record and live = 1
        ${conversationId === undefined ? sql`` : sql`and conversation = ${conversationId}`}
      group by record, ref
      order by score desc, record desc, ref desc
      limit ${limit} offset ${offset}
    )
    select conversation, ref, body from best join records on records.id = record
    order by score desc, record desc, ref desc`.execute(engine.db)
  return rows.flatMap(({ conversation, ref, body }) =>
    fromJson<LogRecord>(body)
      .entries.filter((entry) => entry.ref === ref)
      .map((entry) => ({ conversationId: conversation, ref, entry })),
  )
}
