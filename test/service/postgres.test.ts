import { afterAll, onTestFinished } from 'vitest'
import { storeOn } from '../../src/store/open.js'
import { engineAt } from '../../src/store/open-url.js'
import { startPostgres } from '../postgres/server.js'
import { serviceSuites } from '../support/service/suites.js'

const { newDatabase, stop } = await startPostgres()
afterAll(stop)

serviceSuites(async () => {
  const url = await newDatabase()
  return async () => {
    const store = await storeOn(await engineAt(url))
    onTestFinished(() => store.close())
    return store
  }
})
