import { sql } from 'kysely'
import { expect, it, onTestFinished } from 'vitest'
import { selectDue } from './channels.js'
import { sqliteEngine } from './engines/sqlite.js'
import { migrate } from './migrate.js'

it('finds the due channels through an index, with no scan and no sort', async () => {
  const engine = await sqliteEngine(':memory:')
  onTestFinished(() => engine.db.destroy())
  await migrate(engine)
  const due = selectDue(engine.db, { fill: 0.7, cooledBy: '2027', now: '2028' })
  const { rows } = await sql<{ detail: string }>`explain query plan select * from ${due}`.execute(engine.db)
  expect(rows.map(({ detail }) => detail)).toEqual([expect.stringContaining('USING INDEX channels_by_fill (fill>?)')])
})
