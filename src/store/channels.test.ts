import { type Expression, sql } from 'kysely'
import { expect, it, onTestFinished } from 'vitest'
import { selectDue, selectPage } from './channels.js'
import { sqliteEngine } from './engines/sqlite.js'
import { migrate } from './migrate.js'
import type { Queries } from './tables.js'

async function planOf(select: (db: Queries) => Expression<unknown>): Promise<string[]> {
  const engine = await sqliteEngine(':memory:')
  onTestFinished(() => engine.db.destroy())
  await migrate(engine)
  const { rows } = await sql<{ detail: string }>`explain query plan select * from ${select(engine.db)}`.execute(
    engine.db,
  )
  return rows.map(({ detail }) => detail)
}

it('finds the due channels through an index, with no scan and no sort', async () => {
  const plan = await planOf((db) => selectDue(db, { fill: 0.7, cooledBy: '2027', now: '2028' }))
  expect(plan).toEqual([expect.stringContaining('USING INDEX channels_by_fill (fill>?)')])
})

it.each([
  ['channel', 'conversations_by_updated_at'],
  ['agent', 'others_by_updated_at'],
  ['app', 'others_by_updated_at'],
] as const)('reads a page of the kind %s in the order of an index', async (kind, index) => {
  const plan = await planOf((db) => selectPage(db, { kind, order: 'recent', limit: 50 }))
  expect(plan.join()).toContain(`USING INDEX ${index}`)
  expect(plan).not.toContain('USE TEMP B-TREE FOR ORDER BY')
})
