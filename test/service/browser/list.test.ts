import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { threadkeep } from '../../support/command.js'
import { say, user } from '../../support/histories/index.js'
import { proxied, RULE, turns } from '../../support/proxied.js'
import { until } from '../../support/service/running.js'
import { linesOf, prompt, reply } from '../../support/transcripts.js'
import { dashboard, inSight, shows } from './dashboard.js'
import { STORY } from './story.js'

test('an empty service says how to start, and a first channel shows without a reload', async () => {
  const { page, post, app, url } = await dashboard()
  await shows(page.getByRole('main'), 'No conversations yet')
  await shows(page.getByRole('main'), `${url}/api/v1/channels/hello/messages`)

  await post('checkout', STORY[0] ?? [])
  const { fill } = (await app.get('/channels/checkout')).body
  expect(fill).toBeGreaterThan(0.7)
  await until(async () =>
    expect(await page.getByRole('meter').getAttribute('aria-valuenow')).toBe(String(Math.floor(fill * 100))),
  )

  await app.post('/channels/checkout/compact')
  await until(async () => expect(Number(await page.getByRole('meter').getAttribute('aria-valuenow'))).toBeLessThan(10))
})

test('the list filters, sorts by fill and pages', async () => {
  const { page, post } = await dashboard()
  await post('fullest', STORY[0] ?? [])
  for (let index = 0; index < 52; index++) await post(`room-${index}`, [user('Hello there.')])
  const names = page.locator('.row-name')
  await until(async () => expect(await names.count()).toBe(50))

  await page.getByRole('link', { name: 'Next' }).click()
  await until(async () =>
    expect(await names.allInnerTexts()).toEqual([expect.any(String), expect.any(String), 'fullest']),
  )

  await page.getByLabel('Show').selectOption({ label: 'Channels, fullest first' })
  await shows(names.first(), 'fullest')

  await page.getByLabel('Filter by name').fill('ROOM-51')
  await until(async () => expect(await names.allInnerTexts()).toEqual(['room-51']))
  await page.getByLabel('Filter by name').fill('100%')
  await shows(page.getByRole('main'), 'No conversation matches')
})

test('no row moves from under the pointer', async () => {
  const { page, post } = await dashboard()
  const names = page.locator('.row-name')
  await post('first', [user('Hello there.')])
  await names.first().hover()
  await post('second', [user('Hello there.')])
  await until(async () => expect(await names.allInnerTexts()).toEqual(['first', 'second']))
  await page.mouse.move(0, 0)
  await until(async () => expect(await names.allInnerTexts()).toEqual(['second', 'first']))
})

test("an agent's conversation shows, live, though another process writes it, and a control reaches its document", async () => {
  const { page, home, open, tab, region, button } = await dashboard()
  const transcript = join(home, 'session.jsonl')
  const acts = [prompt('Rename the billing module. Never push to main.'), reply('It is renamed.')]
  const ingest = () => {
    writeFileSync(transcript, linesOf('claude-code', acts).join(''))
    expect(threadkeep(home, ['ingest', transcript]).status).toBe(0)
  }
  ingest()
  await open(/Rename the billing module.*Claude Code/)
  await shows(region('Rules and pins'), 'Never push to main.')
  expect(await button('Compact now').count()).toBe(0)

  acts.push(prompt('Now update the changelog.'))
  ingest()
  await inSight(page.getByRole('article').filter({ hasText: 'Now update the changelog.' }))

  const document = () => {
    const sessions = join(home, 'data', 'sessions')
    const files = readdirSync(sessions, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.md'))
    return files.map((name) => readFileSync(join(sessions, name), 'utf8')).join()
  }
  expect(document()).toContain('Never push to main.')
  await tab('Steer')
  await page.getByLabel('New rule').fill('Sign every commit.')
  await page.keyboard.press('Enter')
  await until(() => expect(document()).toContain('Sign every commit.'))
})

test("the proxy's conversations show, with their summaries", async () => {
  const { page, store, open, region } = await dashboard()
  const { ask } = await proxied({ store })
  expect((await ask('anthropic', turns(5))).did).toBe('compacted')
  await open(/App/)
  await page.getByText(/^Conversation summary \(\d+ messages, by built-in · auto\)$/).waitFor()
  await shows(region('Rules and pins'), RULE)
  await shows(region('Context'), '/ 10k')
})

test('search finds an original in any conversation, and leads to it', async () => {
  const { page, post, app } = await dashboard()
  await post('other', [user('Nothing of note.'), say('Agreed.')])
  for (const part of STORY) await post('checkout', part)
  await app.post('/channels/checkout/compact')
  await page.getByRole('link', { name: 'Search', exact: true }).click()
  await page.getByLabel('Search all conversations').fill('primary database')
  const hit = page.getByRole('list', { name: 'Results' }).getByRole('link')
  await shows(hit, /checkout[\s\S]*Never restart the primary database/)
  expect(await hit.locator('mark').allInnerTexts()).toEqual(['primary', 'database'])
  await hit.click()
  await inSight(page.getByRole('article').filter({ hasText: 'Never restart the primary database' }))
})
