import { DatabaseSync } from '@photostructure/sqlite'
import { InputError } from '../../core/input-error.js'
import { type Fields, fields, parseJson, string } from '../../formats/json.js'
import { readHostRecords } from './document-feed.js'
import type { Feed } from './feed.js'

const BUSY_TIMEOUT_MS = 200
const changesIn = (table: string) =>
  `(select count(*) || ' ' || total(time_updated) from ${table} where session_id = session.id)`

export const isDatabase = (file: string): boolean => /\.(?:db|sqlite3?)$/.test(file)

type Query = (sql: string, ...values: (string | number)[]) => Fields[]

/** Reads one snapshot. The file is opened read-only and for no longer than that, since it is OpenCode's. */
function inSnapshot<Result>(file: string, read: (query: Query) => Result): Result {
  let database: InstanceType<typeof DatabaseSync> | undefined
  try {
    const opened = new DatabaseSync(file, { readOnly: true, timeout: BUSY_TIMEOUT_MS })
    database = opened
    opened.exec('begin')
    return read((sql, ...values) => opened.prepare(sql).all(...values))
  } catch (error) {
    throw new InputError(`It cannot be read as OpenCode's database: ${(error as Error).message}.`)
  } finally {
    database?.close()
  }
}

const json = (text: unknown): Fields => fields(parseJson(string(text) ?? ''))

/** A session as `opencode export` gives it. */
function exported(query: Query, id: string): Fields {
  const [{ directory, title, revert, parent_id: parentID } = {}] = query('select * from session where id = ?', id)
  const rows = query('select id, data from message where session_id = ? order by time_created, id', id)
  const messages = new Map(
    rows.map((row) => [row.id, { info: { ...json(row.data), id: row.id }, parts: [] as Fields[] }]),
  )
  for (const part of query('select id, message_id, data from part where session_id = ? order by id', id))
    messages.get(part.message_id)?.parts.push({ ...json(part.data), id: part.id })
  return { info: { id, parentID, directory, title, revert: json(revert) }, messages: [...messages.values()] }
}

export const exportedSession = (file: string, id: string): Fields => inSnapshot(file, (query) => exported(query, id))

export const sessionSource = (file: string, id: string): string => `${file}#${id}`

export function sessionFeed(file: string, id: string): Feed {
  const stamp = `select time_updated, revert, ${changesIn('message')}, ${changesIn('part')} from session where id = ?`
  return {
    source: sessionSource(file, id),
    stamp: () => JSON.stringify(inSnapshot(file, (query) => query(stamp, id).flatMap(Object.values))),
    async read() {
      const reading = readHostRecords('opencode', [exportedSession(file, id)])
      // A session that was deleted is not one that was rewound.
      return reading.records.length > 1 ? reading : undefined
    },
    changeSince: () => 'grown',
  }
}

/** The sessions, other than subagents', that were active since a time in milliseconds. The last active comes last. */
export function sessionsIn(file: string, since: number): { id: string; activeAt: number }[] {
  const sql = 'select id, time_updated from session where parent_id is null and time_updated >= ? order by time_updated'
  return inSnapshot(file, (query) => query(sql, since)).map((row) => ({
    id: String(row.id),
    activeAt: Number(row.time_updated),
  }))
}
