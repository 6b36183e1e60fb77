import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { scratchFolder } from '../../test/support/command.js'
import type { NewDatabase } from '../../test/support/service/running.js'
import { serviceSuites } from '../../test/support/service/suites.js'
import { openStore } from '../store/open.js'

const newDatabase: NewDatabase = async () => {
  const file = join(scratchFolder(), 'store.db')
  return async () => {
    const store = await openStore(file)
    onTestFinished(() => store.close())
    return store
  }
}

serviceSuites(newDatabase)
