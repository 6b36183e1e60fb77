import { Pool } from 'undici'
import { longChat, turns } from '../../test/support/service/chat.js'
import { inParallel } from '../../test/support/service/in-parallel.js'
import { startNode } from '../../test/support/service/node-process.js'

export const CLIENTS = 16
const CHANNELS = 64
const SECONDS = 5

/** Requests a second, over HTTP, to one node of the built command. */
export async function measureLoad(home: string, args: string[]) {
  const node = await startNode(home, ['--rate-limit', '100000000', '--channel-window', '4000', ...args])
  const pool = new Pool(node.url, { connections: CLIENTS })
  try {
    const { token } = (await node.admin.post('/keys', { tenant: 'acme' })).body
    async function send(path: string, body?: object, key?: string): Promise<void> {
      const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json', 'idempotency-key': key }
      const reply = await pool.request({ path, method: body ? 'POST' : 'GET', headers, body: JSON.stringify(body) })
      const text = await reply.body.text()
      if (reply.statusCode >= 300) throw new Error(text)
    }
    const channel = (index: number) => `/api/v1/channels/c${index % CHANNELS}`
    await inParallel(CHANNELS, CLIENTS, async (index) => {
      await send(`${channel(index)}/messages`, { messages: longChat() })
      await send(`${channel(index)}/compact`, {})
      await send(`${channel(index)}/messages`, { messages: turns(10, 20) })
    })
    const health = await perSecond(() => send('/health'))
    const reads = await perSecond((index) => send(`${channel(index)}/context`))
    const message = (index: number) => turns(1, index)[Math.floor(index / CHANNELS) % 2]
    const appends = await perSecond((index) =>
      send(`${channel(index)}/messages`, { messages: [message(index)] }, `k${index}`),
    )
    return { health, reads, appends }
  } finally {
    await pool.close()
    await node.stop()
  }
}

async function perSecond(request: (index: number) => Promise<void>): Promise<number> {
  const start = performance.now()
  let count = 0
  await inParallel(CLIENTS, CLIENTS, async () => {
    while (performance.now() - start < SECONDS * 1000) await request(count++)
  })
  return (1000 * count) / (performance.now() - start)
}
