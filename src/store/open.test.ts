import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { expect, it, onTestFinished } from 'vitest'
import { scratchFolder } from '../../test/support/command.js'
import { said, storeSuite } from '../../test/support/store-suite.js'
import { recordDigest } from './digest.js'
import { openStore } from './open.js'

async function open(file = ':memory:') {
  const store = await openStore(file)
  onTestFinished(() => store.close())
  return store
}

storeSuite(open)

it('refuses a newer store, and a file that is none', async () => {
  const file = join(scratchFolder(), 'store.db')
  await (await openStore(file)).close()
  const database = new DatabaseSync(file)
  database.exec('insert into schema_version values (999)')
  database.close()
  await expect(openStore(file)).rejects.toThrow('newer Threadkeep')
  writeFileSync(`${file}.txt`, 'not a database '.repeat(100))
  await expect(openStore(`${file}.txt`)).rejects.toThrow('is damaged, or is not a store')
})

it('keeps digests as they were released', () => {
  expect(recordDigest(said('one'))).toMatchInlineSnapshot(`"ODjgk4neCyrDECtbfprea-mYOrO"`)
})

it.each(['entry', 'conversation'])('leaves no byte of a forgotten %s in its private files', async (what) => {
  const folder = scratchFolder()
  const [store, other] = await Promise.all([open(join(folder, 'store.db')), open(join(folder, 'store.db'))])
  const files = () => readdirSync(folder).map((name) => join(folder, name))
  const holdsIt = () => files().some((file) => readFileSync(file).includes('ebulon'))
  await store.create({ id: 'a', format: 'pi' })
  await store.append('a', [said('Zebulon lives here')])
  await other.append('a', [said('first'), said('Zebulon lives here')], { keep: 0 })
  for (let index = 0; index < 100; index++) await store.append('a', [said(`filler ${index} `.repeat(30))])
  expect(holdsIt()).toBe(true)
  await (what === 'entry' ? store.forgetEntry('a', 2) : store.forget('a'))
  await store.scrub()
  expect(holdsIt()).toBe(false)
  expect(files().map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600, 0o600])
})

it('takes no write lock while the caller who read last goes on computing', async () => {
  const file = join(scratchFolder(), 'store.db')
  const store = await open(file)
  const other = new DatabaseSync(file, { timeout: 0 })
  onTestFinished(() => other.close())
  async function readThenCompute(): Promise<void> {
    await store.list()
    for (let step = 0; step < 200; step++)
      expect(await Promise.resolve().then(() => other.exec('begin immediate; commit'))).toBeUndefined()
  }
  await Promise.all([readThenCompute(), store.create({ id: 'a', format: 'pi' })])
})
