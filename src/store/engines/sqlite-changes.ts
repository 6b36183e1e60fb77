import { sql } from 'kysely'
import type { Change } from '../change.js'
import { fromJson, type Queries, toJson } from '../tables.js'
import type { Engine } from './engine.js'
import { repeat } from './repeat.js'

const KEPT = 2000
const POLL_MS = 100

const announce = (change: Change) => sql`insert into changes (body) values (${toJson(change)})`

/** SQLite cannot notify another process, so changes go in a short table. With one writer, they commit in order of id. */
export function sqliteChanges(db: Queries): Pick<Engine, 'changesSchema' | 'announce' | 'listen'> {
  return {
    changesSchema: [
      sql`create table changes (id integer primary key autoincrement, body text not null)`,
      sql`create trigger trim_changes after insert on changes
        begin delete from changes where id <= new.id - ${sql.lit(KEPT)}; end`,
    ],
    announce,
    async listen(listener) {
      const { rows } = await sql<{ id: number | null }>`select max(id) as id from changes`.execute(db)
      let last = rows[0]?.id ?? 0
      return repeat(POLL_MS, async () => {
        const news = sql<{ id: number; body: string }>`select id, body from changes where id > ${last} order by id`
        for (const { id, body } of (await news.execute(db)).rows) {
          if (id !== last + 1) listener({ type: 'reset' })
          last = id
          listener(fromJson(body))
        }
      })
    },
  }
}

/** The table names conversations, forgotten ones too. */
export async function clearChanges(db: Queries): Promise<void> {
  await announce({ type: 'reset' }).execute(db)
  await sql`delete from changes where id < (select max(id) from changes)`.execute(db)
}
