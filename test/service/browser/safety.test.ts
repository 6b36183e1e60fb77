import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import { call, say, shell, user, work } from '../../support/histories/index.js'
import { until } from '../../support/service/running.js'
import { blankDashboard, dashboard, shows } from './dashboard.js'

/** Stands for a remote site, and counts its visitors. */
async function otherSite() {
  const visits: string[] = []
  const server = createServer((request, response) => response.end(String(visits.push(request.url ?? ''))))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    server.closeAllConnections()
    server.close()
  })
  return { visits, address: `http://127.0.0.1:${(server.address() as AddressInfo).port}` }
}

test('markup in a conversation stays text everywhere, secrets are hidden, and no image is fetched', async () => {
  const { page, post, app, open, tab, url } = await dashboard()
  const { address, visits } = await otherSite()
  const requests: string[] = []
  page.on('request', (request) => requests.push(request.url()))
  const markup = `<img src="${address}/a.png" class="planted"> ![chart](${address}/b.png) [site](${address}) <script>document.title='ran'</script>`
  const secret = `ghp_${'aB3dE6gH9'.repeat(4)}`
  const name = '<b class="planted">odd</b> /?#%&'
  await post(name, [
    user(`Never write ${markup} again. My token is ${secret}.`),
    shell(`echo '${markup}'`, `${markup}\nGITHUB_TOKEN=${secret}`),
    call('<i class="planted">tool</i>', { [markup]: markup }, markup),
    ...work(14),
    say(`**${markup}**\n\n| a |\n|---|\n| ${markup} |\n\n\`\`\`html\n${markup}\n\`\`\``),
  ])
  const path = `/channels/${encodeURIComponent(name)}`
  const image = { type: 'image_url', image_url: { url: `${address}/c.png` } }
  await app.post(`${path}/messages`, {
    messages: [{ role: 'user', content: [{ type: 'text', text: 'See this.' }, image] }],
  })

  async function isInert(where: string) {
    await shows(page.locator(where), '<img src=')
    expect(await page.locator('main :is(.planted, img, script), main a[href^="http"]').count()).toBe(0)
    expect(await page.content()).not.toContain(secret)
  }
  await open(name)
  await shows(page.getByRole('heading', { level: 1 }), name)
  await isInert('.messages')
  await isInert('.side')
  await tab('Preview')
  await isInert('.side')
  await tab('Search')
  await page.getByLabel('Search this conversation').fill('planted (')
  await isInert('.side')
  await app.post(`${path}/compact`)
  await page.locator('.summary-card > summary').click()
  await isInert('.summary-card')

  expect(await page.title()).toBe(`${name} · Threadkeep`)
  expect(requests.filter((each) => !each.startsWith(`${url}/`))).toEqual([])
  expect(visits).toEqual([])
})

test('the browser itself refuses markup and remote images, should the page ever let one through', async () => {
  const { page, faults } = await dashboard()
  const { address, visits } = await otherSite()
  await expect(page.evaluate(() => document.body.insertAdjacentHTML('beforeend', '<b>x</b>'))).rejects.toThrow(
    /TrustedHTML/,
  )
  await page.evaluate(
    (src) =>
      Object.assign(new Image(), { src })
        .decode()
        .catch(() => {}),
    `${address}/a.png`,
  )
  await until(() => expect(faults.join()).toMatch(/img-src/))
  expect(visits).toEqual([])
  await page.close()
  faults.length = 0
})

test("only the admin's token signs in, and it is in no address", async () => {
  const { page, url, admin, app, post, button } = await blankDashboard()
  const requests: string[] = []
  page.on('request', (request) => requests.push(request.url()))
  await post('private', [user('Hello there.')])
  await page.goto(url)
  for (const wrong of [app.token, 'wrong', 'not ✓ a token']) {
    await page.getByLabel('Admin token').fill(wrong)
    await button('Sign in').click()
    await shows(page.getByRole('alert'), "not this service's admin token")
    expect(await page.content()).not.toContain('private')
  }

  await page.goto(`${url}/#token=${admin.token}`)
  await page.getByRole('link', { name: 'private' }).waitFor()
  await page.reload()
  await page.getByRole('link', { name: 'private' }).waitFor()
  expect([page.url(), ...requests].filter((each) => each.includes(admin.token))).toEqual([])

  await button('Sign out').click()
  await page.reload()
  await page.getByLabel('Admin token').fill(`${url}/#token=${admin.token}`)
  await button('Sign in').click()
  await page.getByRole('link', { name: 'private' }).waitFor()
})
