import { afterAll, beforeAll, onTestFinished, test } from 'vitest'
import { startPostgres } from '../../postgres/server.js'
import { render } from '../../support/histories/index.js'
import { startNode } from '../../support/service/node-process.js'
import { blankDashboard, shows } from './dashboard.js'
import { STORY } from './story.js'

let postgres: Awaited<ReturnType<typeof startPostgres>>

beforeAll(async () => {
  postgres = await startPostgres()
})
afterAll(() => postgres?.stop())

test("on PostgreSQL, the built command's dashboard shows what another node does, live", async () => {
  const database = await postgres.newDatabase()
  const { page, home, app, open, tab, region } = await blankDashboard({}, database)
  const watched = await startNode(home, ['--database', database])
  onTestFinished(() => watched.stop().then(() => {}))
  await page.goto(`${watched.url}/#token=${watched.admin.token}`)
  await shows(page.getByRole('main'), 'No conversations yet')

  await app.post('/channels/checkout/messages', { messages: render(STORY[0] ?? [], 'openai-chat') })
  await open('checkout')
  await shows(region('Rules and pins'), 'Never restart the primary database.')
  await tab('Preview')
  await shows(region('The briefing'), 'Never restart the primary database.')

  await app.post('/channels/checkout/compact')
  await page.locator('.summary-card > summary').click()
  await shows(page.locator('.summary-card .briefing'), 'Never restart the primary database.')
  await tab('Search')
  await page.getByLabel('Search this conversation').fill('primary')
  await shows(page.getByRole('list', { name: 'Results' }), 'Never restart the primary database.')
})
