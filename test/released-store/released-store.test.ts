import { readFileSync } from 'node:fs'
import { DatabaseSync } from '@photostructure/sqlite'
import { sql } from 'kysely'
import { expect, it, onTestFinished } from 'vitest'
import { openConversation } from '../../src/node.js'
import { storeFile } from '../../src/service/home.js'
import { sqliteEngine } from '../../src/store/engines/sqlite.js'
import { MIGRATIONS } from '../../src/store/migrations.js'
import { openStore } from '../../src/store/open.js'
import { scratchFolder } from '../support/command.js'

const DUMP = readFileSync(new URL('0.1.0.sql', import.meta.url), 'utf8')
const SCHEMA = "select name, sql from sqlite_master where tbl_name != 'schema_version' order by name"

function restored(file: string) {
  // The dump writes the search index's own tables.
  const database = new DatabaseSync(file, { defensive: false })
  database.exec(DUMP)
  return database
}

it('the released migrations still make the released schema', async () => {
  const [released, engine] = [restored(':memory:'), await sqliteEngine(':memory:')]
  onTestFinished(async () => {
    released.close()
    await engine.db.destroy()
  })
  for (const migration of MIGRATIONS.slice(0, released.prepare('select * from schema_version').all().length))
    await migration(engine.db, engine)
  expect((await sql.raw(SCHEMA).execute(engine.db)).rows).toEqual(released.prepare(SCHEMA).all())
  const tables = released.prepare("select name from sqlite_master where type = 'table'").all()
  expect(tables.filter(({ name }) => !released.prepare(`select 1 from "${name}"`).get())).toEqual([])
})

it('a store of the first release opens whole, and can be written to', async () => {
  const home = scratchFolder()
  restored(storeFile(home)).close()
  const [store, shop] = [await openStore(storeFile(home)), await openConversation('shop', { home })]
  onTestFinished(async () => {
    await shop.close()
    await store.close()
  })
  expect(await store.find('shop')).toMatchObject({ format: 'anthropic', folder: '/shop', length: 7 })
  expect((await store.read('shop'))[0]?.message).toMatchObject({ role: 'user' })
  expect(await shop.compactions()).toMatchObject([{ number: 1, state: 'in-use' }])
  expect(JSON.stringify(await shop.context())).toMatch(/Never edit vendor\/.*Now the exporter\./)
  expect(await shop.ledger()).toContainEqual(expect.objectContaining({ kind: 'pin', text: 'The limit is 5 MB.' }))
  expect(JSON.stringify(await shop.search('commas'))).toContain('split quoted commas')
  expect(await store.projectRules('/shop')).toEqual(['Never edit vendor/.'])
  expect(await store.observations('shop')).toMatchObject([{ edits: [{ text: 'Do semicolons occur?' }] }])
  expect(await store.observerState('shop')).toBeDefined()
  expect(await store.threads()).toMatchObject([{ conversationId: 'shop', name: 'importer' }])
  expect(await store.isForgotten('old')).toBe(true)
  expect(await store.channel('channel/acme/help')).toMatchObject({ tenant: 'acme', window: 8000 })
  expect(await store.keyWithDigest('digest-1')).toMatchObject({ tenant: 'acme', label: 'Help desk' })
  expect(await store.sharedSettings()).toEqual({ auto_compaction_threshold: 0.7 })

  expect(await shop.undo()).toBe(1)
  await shop.append([{ role: 'assistant', content: 'The exporter quotes its fields.' }])
  expect(JSON.stringify(await shop.search('fields'))).toContain('quotes its fields')
})
