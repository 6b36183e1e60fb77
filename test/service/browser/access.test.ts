import type { Page } from 'playwright-core'
import { expect, test } from 'vitest'
import { user } from '../../support/histories/index.js'
import { until } from '../../support/service/running.js'
import { dashboard, inSight, lacks, shows, storyDashboard } from './dashboard.js'

/** Presses Tab until the focus is on something with this label or text. */
async function tabTo(page: Page, name: string, key = 'Tab') {
  for (let presses = 0; presses < 200; presses++) {
    await page.keyboard.press(key)
    const focused = await page.evaluate(
      () => document.activeElement?.ariaLabel ?? document.querySelector(':focus')?.textContent,
    )
    if (focused?.trim().startsWith(name)) return
  }
  throw new Error(`The keyboard does not reach "${name}".`)
}

test('the keyboard alone reads the chart, corrects the ledger, changes tabs and searches', async () => {
  const { page, region } = await storyDashboard(2)
  await tabTo(page, 'Context size over time')
  await page.keyboard.press('Home')
  await page.keyboard.press('ArrowRight')
  await page.keyboard.press('Enter')
  await inSight(page.locator('.target').filter({ hasText: 'Checkout has been slow' }))

  await tabTo(page, 'Correct rule-31', 'Shift+Tab')
  await page.keyboard.press('Enter')
  await tabTo(page, 'Lift')
  await page.keyboard.press('Enter')
  await lacks(region('Rules and pins'), 'new dependencies')

  await tabTo(page, 'Ledger', 'Shift+Tab')
  await page.keyboard.press('ArrowRight')
  await shows(page.getByRole('tab', { selected: true }), 'Threads')

  await page.keyboard.press('/')
  await page.keyboard.type('pager')
  await shows(page.getByRole('list', { name: 'Results' }), 'pager alert')
})

test('on a narrow screen nothing sticks out, and a jump changes to the messages', async () => {
  const { page, post, tab, region } = await storyDashboard(2, { viewport: { width: 360, height: 700 }, hasTouch: true })
  await post('checkout', [user(`Never open ${'unbroken'.repeat(40)}.`)])
  await shows(region('Messages'), 'unbroken')
  const fits = async () => {
    await page.locator('.loading').first().waitFor({ state: 'detached' })
    const tooWide = await page.evaluate(() =>
      [...document.querySelectorAll('html, .top, .tab-panel, .timeline-scroller')]
        .filter((box) => box.scrollWidth > box.clientWidth)
        .map((box) => box.className),
    )
    expect(tooWide).toEqual([])
  }
  for (const name of ['Messages', 'Threads', 'Steer', 'Preview', 'Search', 'Ledger']) {
    await tab(name)
    await fits()
  }
  await region('Rules and pins').getByRole('button', { name: 'Go to entry 1', exact: true }).first().tap()
  await inSight(page.getByRole('article').filter({ hasText: 'Checkout has been slow' }))
  for (const name of ['Settings', 'Search', 'Conversations']) {
    await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name }).tap()
    await page.getByRole('heading', { name, level: 1 }).waitFor()
    await fits()
  }
})

test('the theme follows the system until one is chosen, which is remembered', async () => {
  const { page } = await dashboard({ colorScheme: 'dark' })
  const isDark = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)) < 128)
  expect(await isDark()).toBe(true)
  await page.getByRole('button', { name: 'Change to light' }).click()
  await until(async () => expect(await isDark()).toBe(false))
  await page.reload()
  await page.getByRole('button', { name: 'Change to dark' }).waitFor()
  expect(await isDark()).toBe(false)
})

test.each(['light', 'dark'] as const)('all text has a contrast of 4.5 to 1 in the %s theme', async (colorScheme) => {
  const { page } = await storyDashboard(4, { colorScheme })
  const { checked, faint } = await page.evaluate(() => {
    const canvas = new OffscreenCanvas(1, 1).getContext('2d', {
      willReadFrequently: true,
    }) as OffscreenCanvasRenderingContext2D
    function luminance(layers: string[]) {
      for (canvas.fillStyle of layers) canvas.fillRect(0, 0, 1, 1)
      const [red = 0, green = 0, blue = 0] = [...canvas.getImageData(0, 0, 1, 1).data].map(
        (byte) => ((byte / 255 + 0.055) / 1.055) ** 2.4,
      )
      return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
    }
    const backgrounds = (element: Element | null): string[] =>
      element ? [...backgrounds(element.parentElement), getComputedStyle(element).backgroundColor] : []
    const withText = [...document.querySelectorAll('body *:not(:disabled, noscript)')].filter(({ childNodes }) =>
      [...childNodes].some((node) => node instanceof Text && node.data.trim()),
    )
    const isFaint = (element: Element) => {
      const ratio = luminance(backgrounds(element)) / luminance([getComputedStyle(element).color])
      return Math.max(ratio, 1 / ratio) < 4.5
    }
    return { checked: withText.length, faint: withText.filter(isFaint).map(({ textContent }) => textContent) }
  })
  expect(checked).toBeGreaterThan(100)
  expect(faint).toEqual([])
})
