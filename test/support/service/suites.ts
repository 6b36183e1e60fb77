import { channelSuite } from './channel-suite.js'
import { modelSuite } from './model-suite.js'
import type { NewDatabase } from './running.js'
import { scannerSuite } from './scanner-suite.js'
import { settingsSuite } from './settings-suite.js'
import { tenantSuite } from './tenant-suite.js'
import { treeSuite } from './tree-suite.js'

/** What the service must do on every database. */
export function serviceSuites(newDatabase: NewDatabase): void {
  for (const suite of [channelSuite, treeSuite, scannerSuite, settingsSuite, tenantSuite, modelSuite])
    suite(newDatabase)
}
