import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { scratchFolder, threadkeep } from '../../test/support/command.js'
import { longChat, RULE } from '../../test/support/service/chat.js'
import { clientOf } from '../../test/support/service/client.js'
import { startNode } from '../../test/support/service/node-process.js'
import { until } from '../../test/support/service/running.js'

async function serve(...args: Parameters<typeof startNode>) {
  const node = await startNode(...args)
  onTestFinished(async () => void (await node.stop()))
  return node
}

it('starts with no set-up, logs no content, and leaves no deleted text behind', async () => {
  const home = scratchFolder()
  const node = await serve(home, ['--log-level', 'debug', '--channel-window', '4k'])
  expect(node.printed[0]).toMatch(/^Dashboard: http:\/\/127\.0\.0\.1:\d+\/#token=tka_[\w-]{43}$/)
  expect(statSync(join(home, 'data', 'admin-token')).mode & 0o777).toBe(0o600)
  expect(await (await fetch(node.url)).text()).toContain('<script')
  const app = clientOf(`${node.url}/api/v1`, threadkeep(home, ['keys', 'create', 'acme']).stdout.trim())
  await app.post('/channels/a/messages', { messages: longChat() })
  await app.get('/channels/a/search?q=refund')
  expect((await app.get('/channels/a/ledger')).body.items).toContainEqual(expect.objectContaining({ text: RULE }))
  const events = await app.events()
  expect(threadkeep(home, ['compact', '-c', 'channel/acme/a', '--budget', '900']).status).toBe(0)
  await until(() => expect(events.seen).toContainEqual({ type: 'summary', channel: 'a' }))
  expect((await app.get('/channels/a')).body.tokens).toBeLessThanOrEqual(900)
  expect(readFileSync(join(home, 'data', 'store.db'), 'latin1')).toContain(RULE)
  await app.delete('/channels/a')

  expect(await node.stop()).toBe(0)
  await events.ended
  const logs = node.logged.map((line) => JSON.parse(line))
  expect(logs).toContainEqual(
    expect.objectContaining({ msg: 'scanner started', interval_seconds: 300, concurrency: 2 }),
  )
  expect(logs).toContainEqual(expect.objectContaining({ route: '/api/v1/channels/:id/search', tenant: 'acme' }))
  const stored = readFileSync(join(home, 'data', 'store.db'), 'latin1')
  for (const secret of ['refund', app.token, node.admin.token])
    expect(node.logged.join() + stored).not.toContain(secret)
})

it('keeps its token over a restart, until that is revoked', async () => {
  const home = scratchFolder()
  async function token(): Promise<string> {
    const node = await serve(home)
    await node.stop('SIGINT')
    return node.admin.token
  }
  const first = await token()
  writeFileSync(join(home, 'data', 'admin-token'), `\uFEFF${first}\r\n`)
  expect(await token()).toBe(first)
  const [id = ''] = /key_\w+/.exec(threadkeep(home, ['keys', 'list']).stdout) ?? []
  expect(threadkeep(home, ['keys', 'revoke', id]).status).toBe(0)
  expect(await token()).not.toBe(first)
})

it('takes a token from the environment, and does not print it', async () => {
  const chosen = 'x'.repeat(32)
  const node = await serve(scratchFolder(), [], { THREADKEEP_ADMIN_TOKEN: chosen })
  expect((await node.admin.get('/keys')).body).toEqual({ keys: [] })
  expect(node.printed.join()).not.toContain(chosen)
  await expect(serve(scratchFolder(), [], { THREADKEEP_ADMIN_TOKEN: '' })).rejects.toThrow('at least 32 characters')
})

it('names the cause when it cannot start', async () => {
  const home = scratchFolder()
  const { port } = new URL((await serve(home)).url)
  const causes: [string[], string][] = [
    [['serve', '--port', port], 'it is in use'],
    [['serve', '--scan-interval', '5'], 'such as 30s or 5m'],
    [['serve', '--allow-host', 'https://example.test'], 'without a scheme'],
    [['serve', '--database', 'mysql://root:hunter2@localhost/x'], 'must be a URL such as postgres://'],
    [['keys', 'create', 'a/b'], "A tenant's name must be"],
    [['move', '--database', 'postgres://unused/x', '--from', 'none.db'], 'There is no store at none.db'],
  ]
  for (const [args, cause] of causes) {
    const { status, stderr } = threadkeep(home, args)
    expect([status, stderr]).toEqual([2, expect.stringContaining(cause)])
    expect(stderr).not.toContain('hunter2')
  }
})
