import { expect, test } from 'vitest'
import { until } from '../../support/service/running.js'
import { inSight, lacks, shows, storyDashboard } from './dashboard.js'

const RULE = 'Never restart the primary database.'

test('a rule is added, reworded, lifted and dropped, and the next summary obeys', async () => {
  const { page, app, tab, button, region } = await storyDashboard(2)
  const rules = region('Rules and pins')
  async function correct(text: string, action: string) {
    const item = rules.getByRole('listitem').filter({ hasText: text })
    await item.getByRole('button', { name: 'Correct' }).click()
    await item.getByRole('button', { name: action }).click()
  }

  await tab('Steer')
  await page.getByLabel('New rule').fill('Page Dana before any deploy.')
  await page.keyboard.press('Enter')
  await shows(page.getByRole('status'), 'Added the rule')
  await tab('Ledger')

  await correct('Page Dana', 'Reword')
  await page.getByLabel('New wording').fill('Page the on-call engineer before any deploy.')
  await button('Save').click()
  await shows(rules, 'Page the on-call engineer')

  await correct('new dependencies', 'Lift')
  await lacks(rules, 'new dependencies')
  await page.getByRole('status').getByRole('button', { name: 'Undo' }).click()
  await shows(rules, 'new dependencies')

  await correct(RULE, 'Drop')
  await lacks(rules, RULE)

  await shows(page.locator('.side'), 'Not applied yet')
  await button('Compact now').click()
  await shows(page.getByRole('status'), 'Compacted')
  await lacks(page.locator('.side'), 'Not applied yet')
  const context = JSON.stringify((await app.get('/channels/checkout/context')).body.messages)
  expect(context).toContain('Page the on-call engineer before any deploy.')
  expect(context).toContain('new dependencies')
  expect(context).not.toContain(RULE)
})

test('a dropped finding can be restored later', async () => {
  const { page, region } = await storyDashboard(1)
  await region('Insights').getByRole('button', { name: 'Correct' }).click()
  await region('Insights').getByRole('button', { name: 'Drop' }).click()
  await region('Insights').waitFor({ state: 'detached' })
  await page.reload()
  const over = region('Finished, lifted and dropped')
  await over.getByRole('button', { name: /^Show/ }).click()
  const item = over.getByRole('listitem').filter({ hasText: 'insight · dropped' })
  await item.getByRole('button', { name: 'Correct' }).click()
  await item.getByRole('button', { name: 'Restore' }).click()
  await shows(region('Insights'), 'The root cause')
})

test('pin, redirect, query and search', async () => {
  const { page, tab, button, region } = await storyDashboard(2)
  await page
    .getByRole('article')
    .filter({ hasText: 'The alert never fired' })
    .getByRole('button', { name: 'Pin' })
    .click()
  await shows(region('Rules and pins'), /pinned\s*The alert never fired/)

  await tab('Steer')
  await page.getByLabel('Focus on').fill('alerts')
  await page.getByLabel('Not on').fill('alerts')
  await button('Redirect').click()
  await shows(page.getByRole('status'), 'The two topics are the same.')
  await page.getByLabel('Not on').fill('discounts')
  await button('Redirect').click()
  await shows(region('Redirect'), 'The focus is on “alerts”, not on “discounts”.')
  await button('Clear').click()
  await lacks(region('Redirect'), 'The focus is')

  await page.getByLabel('Question').fill('what are the rules')
  await button('Ask').click()
  await shows(page.getByRole('list', { name: 'Answer' }), RULE)

  await tab('Search')
  await page.getByLabel('Search this conversation').fill('poolStep39')
  await page.getByRole('list', { name: 'Results' }).getByRole('button').click()
  await inSight(page.locator('.target[open]').filter({ hasText: 'read src/checkout/pool.ts' }))
})

test('no click is dropped where the event of a change outruns its reply', async () => {
  const { page, tab, button, region } = await storyDashboard(1)
  let release = () => {}
  const released = new Promise<void>((resolve) => {
    release = resolve
  })
  await page.route(/\/(?:redirect|compact)$/, async (route) => {
    const response = await route.fetch()
    await released
    await route.fulfill({ response })
  })
  await button('Compact now').click()
  await page.getByRole('switch', { name: 'Allow auto' }).click()
  await page.getByText('opted out').waitFor()
  await tab('Steer')
  await page.getByLabel('Focus on').fill('alerts')
  await button('Redirect').click()
  expect(await button('Clear').isDisabled()).toBe(true)
  release()
  await button('Clear').click()
  await lacks(region('Redirect'), 'The focus is')
  await page.unrouteAll({ behavior: 'wait' })
})

test('a channel opts out, and is deleted only after a confirmation', async () => {
  const { page, app, button } = await storyDashboard(1)
  await page.getByRole('switch', { name: 'Allow auto' }).click()
  await page.getByText('opted out').waitFor()
  expect((await app.get('/channels/checkout')).body.auto_compaction).toBe(false)

  await button('Delete').click()
  await page.keyboard.press('Enter')
  await page.getByRole('dialog').waitFor({ state: 'detached' })
  expect((await app.get('/channels/checkout')).status).toBe(200)

  await button('Delete').click()
  await button('Delete for good').click()
  await shows(page.getByRole('main'), 'No conversations yet')
  await until(async () => expect((await app.get('/channels/checkout')).status).toBe(404))
})
