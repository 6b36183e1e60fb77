import { InputError } from '../core/input-error.js'
import type { Draft } from '../formats/draft.js'
import { blankRecord, forgottenDigest } from './blank.js'
import { changing, selectConversation, transact, updateConversation } from './conversations.js'
import { copiesOf, relativesOf } from './cut-origins.js'
import { digestOf } from './digest.js'
import type { Engine } from './engines/engine.js'
import { eraseControls } from './forget-controls.js'
import { eraseObservations } from './forget-observations.js'
import { copying, quoting } from './quotes.js'
import { locate } from './records.js'
import { NEWEST_RECORD } from './rewrites.js'
import { indexEntries } from './search.js'
import type { Erased, LogRecord } from './store.js'
import { type ConversationRow, fromJson, optionalText, type Queries, toJson } from './tables.js'
import { entryText } from './terms.js'

export function forgetConversation(engine: Engine, id: string, ifIdleSince?: string): Promise<boolean> {
  return engine.db.transaction().execute(async (trx) => {
    const row = await engine.locking(selectConversation(trx, id)).executeTakeFirst()
    if (!row || (ifIdleSince !== undefined && row.updated_at >= ifIdleSince)) return false
    await trx.deleteFrom('conversations').where('id', '=', id).execute()
    await trx
      .insertInto('forgotten_conversations')
      .values({ digest: digestOf(id) })
      .onConflict((conflict) => conflict.doNothing())
      .execute()
    return true
  })
}

export function forgetEntry(engine: Engine, id: string, ref: number): Promise<Erased & { refs: number[] }> {
  return changing(engine, id, async (trx, row) => {
    const found = await locate(trx, id, ref)
    if (!found) throw new InputError(`The conversation "${id}" has no reference ${ref}.`)
    const erased = await eraseEntries(engine, trx, row, found, ref)
    for (const { conversation, live, body, ...place } of await copiesOf(trx, id, found.id)) {
      const copy = { ...place, record: fromJson<LogRecord>(body) }
      const erase = (held: Queries, other: ConversationRow) => eraseEntries(engine, held, other, copy, ref, live === 1)
      erased.conversations.push(...(await changing({ ...engine, db: trx }, conversation, erase)).conversations)
    }
    return { ...erased, conversations: [...new Set(erased.conversations)] }
  })
}

async function eraseEntries(
  engine: Engine,
  trx: Queries,
  row: ConversationRow,
  found: { id: number; position: number; record: LogRecord },
  ref: number,
  isLive = true,
): Promise<Erased & { refs: number[] }> {
  const { id } = row
  const gone = found.record.entries.filter((entry) => entry.ref === ref || found.record.message !== undefined)
  await blankStored(engine, trx, row, found, gone)
  await blankCopies(engine, trx, row, gone)
  const refs = isLive ? gone.flatMap((entry) => entry.ref ?? []) : []
  const isQuote = quoting(gone.map(entryText))
  if (isQuote(optionalText(row.title))) await updateConversation(trx, id).set({ title: null }).execute()
  // A reader's cursor may hold text that it has read.
  await updateConversation(trx, id).set({ cursor: null }).execute()
  return { refs, ...(await eraseControls(trx, row, isQuote, refs)) }
}

export const forgetControl = (engine: Engine, id: string, text: string): Promise<Erased> =>
  transact(engine, async (db) => {
    const conversations: string[] = []
    for (const each of [id, ...(await relativesOf(db, id))]) {
      const erased = await changing({ ...engine, db }, each, (trx, row) => eraseControls(trx, row, copying([text])))
      conversations.push(...erased.conversations)
    }
    return { conversations }
  })

/** The record's digest stays, so that its transcript still compares equal. */
async function blankStored(
  engine: Engine,
  trx: Queries,
  { id: conversation, format }: ConversationRow,
  { id, position, record }: { id: number; position: number; record: LogRecord },
  gone: readonly Draft[],
): Promise<void> {
  const blank = blankRecord(record, gone, format)
  await trx
    .updateTable('records')
    .set({ body: toJson(blank) })
    .where('id', '=', id)
    .execute()
  await trx.deleteFrom('passages').where('record', '=', id).execute()
  await indexEntries(engine, trx, id, blank.entries)
  await trx
    .insertInto('forgotten_entries')
    .values(
      gone.map((entry) => ({ conversation, digest: forgottenDigest(entry), position, newest_record: NEWEST_RECORD })),
    )
    .onConflict((conflict) => conflict.doNothing())
    .execute()
  const fromHere = trx
    .selectFrom('records')
    .select('id')
    .where('conversation', '=', conversation)
    .where('position', '>=', position)
  await trx
    .updateTable('compactions')
    .set({ messages: null })
    .where('conversation', '=', conversation)
    .where('record', 'in', fromHere)
    .execute()
  await eraseObservations(trx, conversation, { position })
}

/** Branches that were left have no references, so this is the only way to reach them. */
async function blankCopies(engine: Engine, trx: Queries, row: ConversationRow, gone: readonly Draft[]): Promise<void> {
  const left = trx
    .selectFrom('records')
    .select(['id', 'position', 'body'])
    .where('conversation', '=', row.id)
    .where('live', '=', 0)
  for (const { id, position, body } of await left.execute()) {
    const record = fromJson<LogRecord>(body)
    const copies = record.entries.filter((entry) =>
      gone.some((each) => each.kind === entry.kind && entryText(each) === entryText(entry)),
    )
    if (copies.length > 0) await blankStored(engine, trx, row, { id, position, record }, copies)
  }
}
