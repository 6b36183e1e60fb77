import { expect, test } from 'vitest'
import { clientOf } from '../../support/service/client.js'
import { until } from '../../support/service/running.js'
import { dashboard, lacks, shows, storyDashboard } from './dashboard.js'

test('the switch reveals threshold and cooldown, saving asks first, and the scanner then compacts', async () => {
  const { page, admin, button, open } = await storyDashboard(1)
  const saved = async () => (await admin.get('/settings/auto_compaction')).body.value
  await page.getByRole('link', { name: 'Settings' }).click()
  const [threshold, cooldown] = [page.getByLabel('Threshold'), page.getByLabel('Cooldown')]
  const autoCompaction = page.getByRole('switch', { name: 'Auto-Compaction' })
  expect(await autoCompaction.isChecked()).toBe(false)
  expect([await threshold.count(), await cooldown.count()]).toEqual([0, 0])

  await autoCompaction.click()
  expect([await threshold.inputValue(), await cooldown.inputValue()]).toEqual(['70', '30'])
  await threshold.fill('96')
  await button('Save').click()
  expect(await page.getByRole('dialog').count()).toBe(0)

  await threshold.fill('57')
  await cooldown.fill('45')
  await button('Save').click()
  await shows(page.getByRole('dialog'), /off → on[\s\S]*70% → 57%[\s\S]*30 min → 45 min/)
  await button('Cancel').click()
  expect((await saved()).enabled).toBe(false)

  await button('Save').click()
  await button('Save settings').click()
  await shows(page.getByRole('status'), 'Settings saved')
  expect(await saved()).toEqual({ enabled: true, threshold_percent: 57, cooldown_minutes: 45 })

  await page.getByRole('link', { name: 'Conversations' }).click()
  await open('checkout')
  await page.getByText(/^Conversation summary \(\d+ messages, by built-in · auto\)$/).waitFor()
  await page.getByText('Compacts at 57%').waitFor()
})

test("choosing a model says what is sent, and leaves another operator's change alone", async () => {
  const { page, admin, button, url } = await dashboard()
  await page.getByRole('link', { name: 'Settings' }).click()
  await page.getByLabel('Provider').selectOption('compatible')
  await page.getByLabel('Model', { exact: true }).fill('qwen3')
  await page.getByLabel('Base URL').fill(`${url}/unused`)

  await admin.put('/settings/auto_compaction', { value: { enabled: true, threshold_percent: 80 } })
  await until(async () => expect(await page.getByLabel('Threshold').inputValue()).toBe('80'))

  await button('Save').click()
  await shows(page.getByRole('dialog'), 'will be sent to this model')
  await lacks(page.getByRole('dialog'), 'Threshold')
  await button('Save settings').click()
  await shows(page.getByRole('status'), 'Settings saved')
  expect((await admin.get('/settings')).body).toMatchObject({
    utility_model: `compatible/qwen3@${url}/unused`,
    auto_compaction: { enabled: true, threshold_percent: 80 },
  })
  await page.reload()
  expect(await page.getByLabel('Base URL').inputValue()).toBe(`${url}/unused`)
})

test('a key is made, shown once, and revoked', async () => {
  const { page, button, url, region } = await dashboard()
  await page.getByRole('link', { name: 'Settings' }).click()
  await page.getByLabel('Tenant').fill('Not a name')
  await button('Make a key').click()
  await shows(page.getByRole('status'), 'a-z')
  await page.getByLabel('Tenant').fill('bakery')
  await button('Make a key').click()
  const bakery = clientOf(`${url}/api/v1`, await page.locator('.token').innerText())
  expect((await bakery.get('/channels')).status).toBe(200)

  await page.reload()
  await region('Keys in use').getByRole('listitem').filter({ hasText: 'bakery' }).getByRole('button').click()
  expect(await page.content()).not.toContain(bakery.token)
  await button('Revoke the key').click()
  await lacks(region('Keys in use'), 'bakery')
  expect((await bakery.get('/channels')).status).toBe(401)
})
