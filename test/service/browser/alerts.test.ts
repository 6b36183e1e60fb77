import { expect, test } from 'vitest'
import { say, shell, system, user } from '../../support/histories/index.js'
import { until } from '../../support/service/running.js'
import { turn } from '../../support/service/scanner-suite.js'
import { dashboard, inSight, lacks, shows } from './dashboard.js'
import { STORY } from './story.js'

test('rules that outgrow the window lower the confidence, and are then reported as archived', async () => {
  const { page, app, post, open, button } = await dashboard()
  await app.put('/channels/rules', { window: 4000 })
  const rule = (at: number) => [user(`Never rename the exported function handler${at} in billing.`), say('Understood.')]
  await post('rules', Array.from({ length: 220 }, (_, at) => rule(at)).flat())
  await open('rules')
  const flags = page.getByRole('list', { name: 'Flags' })
  await shows(flags, /Low confidence\. Your rules alone take more than 1,000 tokens/)
  await lacks(flags, 'Archived')

  await button('Compact now').click()
  const archived = flags.getByRole('listitem').filter({ hasText: 'Archived' })
  await shows(archived, /leaves out \d+ rules/)
  const { receipt } = (await app.get('/channels/rules/summaries')).body.summaries[0]
  await shows(archived, `leaves out ${receipt.archived.rules} rules`)
  await archived.getByRole('button').first().click()
  await inSight(page.locator('.target').filter({ hasText: 'Never rename' }))
})

test('a channel that cannot be compacted says so, until its window is put right', async () => {
  const { page, app, admin, post, open } = await dashboard()
  await app.put('/channels/stuck', { window: 4000 })
  await post('stuck', [system('Be helpful and brief. '.repeat(900)), user('Hello there.'), say('Hello.')])
  await open('stuck')
  await turn(admin, true)
  await shows(page.getByRole('list', { name: 'Flags' }), 'Auto-compaction is failing. It failed 1 time in a row')
  await app.put('/channels/stuck', { window: 100_000 })
  await lacks(page.locator('.side'), 'failing')
})

test("a channel that only waits for a tool's result is not called failing", async () => {
  const { page, app, admin, post, open, region } = await dashboard()
  await post('waiting', [...(STORY[0] ?? []), user('Write the list.'), shell(`echo ${'word '.repeat(3000)}`, 'ok')])
  const { messages } = (await app.get('/channels/waiting/messages?order=newest&limit=2')).body
  await app.put('/channels/waiting/head', { id: messages[1].id })
  await turn(admin, true)
  await until(async () => expect((await app.get('/channels/waiting')).body.retry_at).not.toBeNull())
  await page.reload()
  await shows(page.getByRole('main'), 'waiting')
  await lacks(page.getByRole('main'), 'failing')
  await open('waiting')
  await shows(region('Rules and pins'), 'Never restart the primary database.')
  await lacks(page.getByRole('main'), 'failing')
})
