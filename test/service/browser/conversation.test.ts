import { expect, test } from 'vitest'
import { appendToChannel } from '../../../src/service/channels/append.js'
import { say, user } from '../../support/histories/index.js'
import { runService } from '../../support/service/running.js'
import { dashboard, inSight, lacks, shows, storyDashboard } from './dashboard.js'

const chat = (from: number, to: number) =>
  Array.from({ length: to - from }, (_, at) => [user(`Question ${from + at}?`), say(`Answer ${from + at}.`)]).flat()

test('a summary card names its count, model and trigger, and opens to the briefing, originals and receipt', async () => {
  const { page, app } = await storyDashboard(2)
  const [{ metadata }] = (await app.get('/channels/checkout/summaries')).body.summaries
  const card = page.locator('.summary-card')
  await card.getByText(`Conversation summary (${metadata.summarized_count} messages, by built-in · manual)`).click()
  await shows(card.getByRole('tabpanel'), /Rules and decisions[\s\S]*Never restart the primary database/)

  await card.getByRole('tab', { name: 'Originals' }).click()
  await card.getByText('read src/checkout/handler.ts').click()
  await shows(card.getByRole('tabpanel'), 'export const handlerStep0')
  expect(await card.innerText()).not.toContain('handlerStep89')
  await card.getByRole('button', { name: 'Show all' }).click()
  await shows(card, 'handlerStep89')
  await lacks(card, 'discounts still apply')

  await card.getByRole('tab', { name: 'Receipt' }).click()
  await shows(card.getByRole('row', { name: 'Rules' }), /Rules\s+2\s+0/)
  await shows(card.getByRole('list', { name: 'Checks' }), 'Rules and pins kept')
})

test('the preview records nothing, and is what Compact now then writes; Undo takes it back', async () => {
  const { page, app, tab, button, region } = await storyDashboard(1)
  const context = async () => (await app.get('/channels/checkout/context')).body.messages
  const before = await context()
  await tab('Preview')
  const previewed = await page.locator('.side .briefing').textContent()
  expect(previewed).toContain('Never restart the primary database')
  expect(await context()).toEqual(before)

  await button('Compact now').click()
  await page.locator('.summary-card > summary').click()
  expect(await page.locator('.summary-card .briefing').textContent()).toBe(previewed)
  expect((await context()).length).toBeLessThan(before.length)
  await shows(region('Context'), /Compactions\s+1/)
  await shows(page.locator('.side'), 'would change nothing')

  await button('Undo').click()
  await shows(page.locator('.summary-card .badge'), 'undone')
  await shows(region('Context'), /Compactions\s+0/)
  expect(await context()).toEqual(before)
})

test('the chart shows each compaction, and a click on one opens its card', async () => {
  const { page, app } = await storyDashboard(4)
  const { tokens } = (await app.get('/channels/checkout')).body
  const chart = page.getByRole('slider', { name: /Context size over time.*3 compactions/ })
  expect(await chart.getAttribute('aria-valuetext')).toContain(`${tokens.toLocaleString('en')} tokens`)
  await chart.locator('.chart-cut').first().click({ force: true })
  await inSight(page.locator('[data-summary="1"][open] > summary'))
})

test('flags, threads and wells show, and lead to their evidence', async () => {
  const { page, tab, region } = await storyDashboard(4)
  const flags = page.getByRole('list', { name: 'Flags' })
  await shows(flags, /Hygiene gap.*Always run the tests before you commit/)
  await flags.getByRole('button').last().click()
  await inSight(page.locator('.target[open]').filter({ hasText: 'Cache tax rates' }))
  await shows(region('Context'), /Confidence\s+[01]\.\d\d/)
  await tab('Threads')
  await shows(region('Threads'), /pager alert|alert rules/)
  await shows(region('Gravity wells'), 'tax.ts')
})

test('a ledger item leads to its source far back, which survives a reload', async () => {
  const { page, post, open, region, button } = await dashboard()
  await post('long', [user('Never mention the price.'), say('Understood.'), ...chat(0, 200)])
  await open('long')
  const message = (text: string) => page.getByRole('article').filter({ hasText: text })
  await inSight(message('Answer 199.'))
  expect(await page.getByRole('article').count()).toBeLessThan(100)

  await region('Rules and pins').getByRole('button', { name: 'Go to entry 1' }).click()
  await inSight(message('Never mention the price.'))
  await page.reload()
  await inSight(message('Never mention the price.'))

  await button('Latest').click()
  await inSight(message('Answer 199.'))
})

test('the log follows new messages only while it is at its end, and holds still for earlier ones', async () => {
  const { page, post, open, button } = await dashboard()
  await post('long', chat(0, 80))
  await open('long')
  const message = (text: string) => page.getByRole('article').filter({ hasText: text })
  await inSight(message('Answer 79.'))
  await post('long', chat(80, 120))
  await inSight(message('Answer 119.'))

  await button('Earlier messages').click()
  await message('Question 30?').waitFor()
  await inSight(message('Question 60?'))
  await post('long', chat(120, 121))
  await message('Answer 120.').waitFor()
  await inSight(message('Question 60?'))
})

test('an edit, a forgotten entry and a deletion leave the screen at once', async () => {
  const { page, post, app, open } = await dashboard()
  const ids = await post('chat', [
    user('Never mention Project Heron.'),
    say('Understood.'),
    user('Book a table in Lyon.'),
  ])
  await open('chat')
  const main = page.getByRole('main')
  await shows(main, 'Book a table in Lyon.')

  await post('chat', [user('Book a table in Ghent.')], { parent_id: ids[1] })
  await shows(main, 'Book a table in Ghent.')
  await lacks(main, 'Lyon')

  expect((await app.delete('/channels/chat/entries/1')).status).toBe(200)
  await lacks(main, 'Heron')

  await app.delete('/channels/chat')
  await shows(main, 'There is no such conversation')
  await post('chat', [user('A new start.'), say('Hello.'), user('Is anything left?')])
  await shows(main, 'A new start.')
  await lacks(main, 'Ghent')
})

test('it catches up after the connection was lost', async () => {
  const { page, close, store, url, admin } = await storyDashboard(1)
  await close()
  await page.getByText('Reconnecting').waitFor()
  await appendToChannel(
    store,
    { tenant: 'acme', name: 'checkout' },
    { messages: [{ role: 'user', content: 'Said meanwhile.' }] },
    1000,
  )
  await runService(store, { port: Number(new URL(url).port), adminToken: admin.token })
  await shows(page.getByRole('main'), 'Said meanwhile.')
  await page.getByText('Live', { exact: true }).waitFor()
})
