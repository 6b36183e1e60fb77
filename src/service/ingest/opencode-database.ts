import { DatabaseSync } from '@photostructure/sqlite'
import { InputError } from '../../core/input-error.js'
import { type Fields, fields, parseJson, string } from '../../formats/json.js'
import { OpenCodeReader } from '../../formats/transcripts/opencode.js'
import { type Feed, readingOf } from './feed.js'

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
    const statements = new Map<string, ReturnType<typeof opened.prepare>>()
    return read((sql, ...values) => {
      const statement = statements.get(sql) ?? opened.prepare(sql)
      statements.set(sql, statement)
      return statement.all(...values)
    })
  } catch (error) {
    throw new InputError(`It cannot be read as OpenCode's database: ${(error as Error).message}.`)
  } finally {
    // `close` alone keeps the snapshot until its statements are collected, and OpenCode could not empty its log.
    if (database?.isTransaction) database.exec('rollback')
    database?.close()
  }
}

const json = (text: unknown): Fields => fields(parseJson(string(text) ?? ''))

/** A message as `opencode export` gives it, with what tells whether its rows have changed since. */
interface Loaded {
  message: Fields
  /** Undefined while it may yet change within the same millisecond. */
  version: string | undefined
}

/** A row's time is taken some moments before the row can be seen. */
const SETTLING_MS = 5000
const VERSIONS = `select m.id, max(m.time_updated, coalesce(max(p.time_updated), 0)) as latest, count(p.id) as parts
  from message m left join part p on p.message_id = m.id where m.session_id = ? group by m.id order by m.time_created, m.id`

function infoOf(query: Query, id: string): Fields {
  const [{ directory, title, revert, parent_id: parentID } = {}] = query('select * from session where id = ?', id)
  return { id, parentID, directory, title, revert: json(revert) }
}

/** A session's messages in order. Those in `known` that have not changed are not read again. */
function messagesOf(query: Query, sessionId: string, known: ReadonlyMap<string, Loaded>): Map<string, Loaded> {
  const settled = Date.now() - SETTLING_MS
  const messages = new Map<string, Loaded>()
  for (const row of query(VERSIONS, sessionId)) {
    const id = String(row.id)
    const version = Number(row.latest) < settled ? `${row.latest} ${row.parts}` : undefined
    const earlier = known.get(id)
    messages.set(id, version && earlier?.version === version ? earlier : { version, message: messageOf(query, id) })
  }
  return messages
}

function messageOf(query: Query, id: string): Fields {
  const withId = (row: Fields = {}) => ({ ...json(row.data), id: row.id })
  return {
    info: withId(query('select id, data from message where id = ?', id)[0]),
    parts: query('select id, data from part where message_id = ? order by id', id).map((row) => withId(row)),
  }
}

/** A session as `opencode export` gives it. */
export const exportedSession = (file: string, id: string): Fields =>
  inSnapshot(file, (query) => ({
    info: infoOf(query, id),
    messages: [...messagesOf(query, id, new Map()).values()].map(({ message }) => message),
  }))

export const sessionSource = (file: string, id: string): string => `${file}#${id}`

export function sessionFeed(file: string, id: string): Feed {
  const stamp = `select time_updated, revert, ${changesIn('message')}, ${changesIn('part')} from session where id = ?`
  let known = new Map<string, Loaded>()
  let last: { header: string; messages: Loaded[] } | undefined
  return {
    source: sessionSource(file, id),
    stamp: () => JSON.stringify(inSnapshot(file, (query) => query(stamp, id).flatMap(Object.values))),
    async read() {
      const info = inSnapshot(file, (query) => {
        known = messagesOf(query, id, known)
        return infoOf(query, id)
      })
      const [header, messages] = [JSON.stringify({ ...info, title: undefined }), [...known.values()]]
      const before = last?.header === header ? last.messages : []
      const reader = new OpenCodeReader()
      reader.push({ info, messages: [] })
      let isAsBefore = true
      for (const [at, each] of messages.entries()) {
        isAsBefore &&= each === before[at]
        reader.push(each.message)
        // Marks what it has so far as handed over.
        if (isAsBefore) reader.changes()
      }
      const reading = readingOf('opencode', reader)
      // A session that was deleted is not one that was rewound.
      last = reading.keep + reading.records.length > 1 ? { header, messages } : undefined
      return last && reading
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
