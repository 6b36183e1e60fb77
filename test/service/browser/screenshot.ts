// Remakes docs/images/dashboard.png: npm run ready && npx tsx test/service/browser/screenshot.ts
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { mock } from 'node:test'
import { pino } from 'pino'
import { startService } from '../../../src/server/start.js'
import { appendToChannel } from '../../../src/service/channels/append.js'
import { compactNow } from '../../../src/service/channels/compact.js'
import { changeServiceSettings } from '../../../src/service/channels/settings.js'
import { openStore } from '../../../src/store/open.js'
import { render } from '../../support/histories/index.js'
import { launchChromium } from './chromium.js'
import { STORY, STORY_WINDOW } from './story.js'

const home = mkdtempSync(join(tmpdir(), 'threadkeep-'))
const store = await openStore(':memory:')
const id = 'channel/shop/checkout-latency'

mock.timers.enable({ apis: ['Date'], now: new Date().setHours(9, 30) })
for (const [index, part] of STORY.entries()) {
  for (const message of render(part, 'openai-chat', `part${index}-`)) {
    mock.timers.tick(95_000)
    await appendToChannel(store, { tenant: 'shop', name: 'checkout-latency' }, { messages: [message] }, STORY_WINDOW)
  }
  if (index < STORY.length - 1) await compactNow(store, id, { trigger: 'auto', home })
}
mock.timers.reset()
await changeServiceSettings(store, { auto_compaction_enabled: true })

const service = await startService(store, pino({ enabled: false }), {
  home,
  host: '127.0.0.1',
  port: 0,
  allowedHosts: [],
  channelWindow: STORY_WINDOW,
  maxBodyBytes: 2 ** 20,
  requestsPerMinute: 10_000,
  scanIntervalMs: 300_000,
  scanConcurrency: 1,
})
const browser = await launchChromium(home)
try {
  const page = await browser.newPage({
    viewport: { width: 1360, height: 880 },
    deviceScaleFactor: 1.25,
    locale: 'en-GB',
  })
  await page.goto(`${service.url}/#token=${service.adminToken}`)
  await page.getByRole('link', { name: /checkout-latency/ }).click()
  await page.getByText('Compacts at 70%').waitFor()
  await page.getByRole('article').last().waitFor()
  await page.mouse.move(0, 0)
  await page.screenshot({ path: 'docs/images/dashboard.png' })
} finally {
  await browser.close()
  await service.close()
  await store.close()
  rmSync(home, { recursive: true })
}
