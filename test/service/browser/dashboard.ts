import { mkdtempSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Browser, BrowserContextOptions, Locator } from 'playwright-core'
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest'
import { openUserStore } from '../../../src/service/manage.js'
import { openPostgresStore } from '../../../src/store/open.js'
import { scratchFolder } from '../../support/command.js'
import { render, type Script } from '../../support/histories/index.js'
import { removeScratch } from '../../support/remove-scratch.js'
import { runService, until } from '../../support/service/running.js'
import { launchChromium } from './chromium.js'
import { STORY, STORY_WINDOW } from './story.js'

let browser: Browser
let browserHome: string

beforeAll(async () => {
  browserHome = mkdtempSync(join(tmpdir(), 'threadkeep-chromium-'))
  browser = await launchChromium(browserHome)
}, 120_000)

afterAll(async () => {
  await browser?.close()
  await removeScratch(browserHome)
}, 60_000)

/** A service on a new store, and a page that has not been anywhere yet. An error in the page fails the test. */
export async function blankDashboard(options: BrowserContextOptions = {}, database?: string) {
  const home = scratchFolder()
  const store = await (database
    ? openPostgresStore({ connectionString: database })
    : openUserStore({ home: join(home, 'data') }))
  onTestFinished(() => store.close())
  const service = await runService(store, { home: join(home, 'data'), channelWindow: STORY_WINDOW })
  const context = await browser.newContext({ viewport: { width: 1360, height: 860 }, locale: 'en-GB', ...options })
  context.setDefaultTimeout(40_000)
  const page = await context.newPage()
  const faults: string[] = []
  page.on('pageerror', (error) => faults.push(error.message))
  page.on(
    'console',
    (message) => /Content.Security.Policy|Trusted/i.test(message.text()) && faults.push(message.text()),
  )
  onTestFinished(async () => {
    await context.close()
    expect(faults).toEqual([])
  })

  let posts = 0
  async function post(channel: string, script: Script, more: object = {}): Promise<string[]> {
    const messages = render(script, 'openai-chat', `post${posts++}-`)
    const { status, body } = await service.app.post(`/channels/${encodeURIComponent(channel)}/messages`, {
      messages,
      ...more,
    })
    expect(status).toBe(201)
    return body.ids
  }

  return {
    ...service,
    /** For running the command on the same store. */
    home,
    page,
    faults,
    post,
    /** Follows the link that `serve` prints. */
    async signIn() {
      await page.goto(`${service.url}/#token=${service.admin.token}`)
      await page.getByText('Live', { exact: true }).waitFor({ state: 'attached' })
    },
    open: (name: string | RegExp) =>
      page.getByRole('list', { name: 'Conversations' }).getByRole('link', { name }).click(),
    tab: (name: string) => page.getByRole('tablist', { name: 'Details' }).getByRole('tab', { name }).click(),
    button: (name: string) => page.getByRole('button', { name, exact: true }),
    region: (name: string) => page.getByRole('region', { name, exact: true }),
  }
}

/** Signed in, at the list. */
export async function dashboard(options?: BrowserContextOptions) {
  const made = await blankDashboard(options)
  await made.signIn()
  return made
}

/** At the channel `checkout`, which holds this many parts of the story, each but the last compacted. */
export async function storyDashboard(parts: number, options?: BrowserContextOptions) {
  const made = await blankDashboard(options)
  for (const [index, part] of STORY.slice(0, parts).entries()) {
    if (index > 0) await made.app.post('/channels/checkout/compact')
    await made.post('checkout', part)
  }
  await made.signIn()
  await made.open('checkout')
  await made.page.getByRole('article').last().waitFor()
  return made
}

export const shows = (locator: Locator, text: string | RegExp) =>
  until(async () => expect(await locator.innerText()).toMatch(text))

export const lacks = (locator: Locator, text: string) =>
  until(async () => expect(await locator.textContent()).not.toContain(text))

/** Waits until it is scrolled into sight, and nothing covers its middle. */
export const inSight = (locator: Locator) =>
  until(async () => {
    const isSeen = await locator.evaluate((element) => {
      const { x, y, width, height } = element.getBoundingClientRect()
      return element.contains(document.elementFromPoint(x + width / 2, y + Math.min(height / 2, 20)))
    })
    expect(isSeen).toBe(true)
  })
