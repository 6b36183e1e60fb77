import { afterAll, expect, it, onTestFinished } from 'vitest'
import { openPostgresStore } from '../../src/store/open.js'
import { said, storeSuite } from '../support/store-suite.js'
import { queryAt, startPostgres } from './server.js'

const { newDatabase, stop } = await startPostgres()
afterAll(stop)

async function open(database: string) {
  const store = await openPostgresStore({ connectionString: database })
  onTestFinished(() => store.close())
  return store
}

storeSuite(async () => open(await newDatabase()))

it('lets eight nodes open a new store and write to it at once', async () => {
  const database = await newDatabase()
  const lengths = Array.from({ length: 8 }, async () => {
    const store = await open(database)
    await store.create({ id: 'a', format: 'pi' })
    return (await store.append('a', [said('x')]))?.length
  })
  expect((await Promise.all(lengths)).sort()).toEqual([1, 2, 3, 4, 5, 6, 7, 8])
})

it('carries on after the server drops its connections', async () => {
  const database = await newDatabase()
  const store = await open(database)
  await store.create({ id: 'a', format: 'pi' })
  const others = 'pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()'
  await queryAt(database, `select pg_terminate_backend(pid, 10000) from ${others}`)
  expect((await store.append('a', [said('x')]))?.length).toBe(1)
})
