import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { Agent, createServer, type IncomingMessage, type RequestListener, request } from 'node:http'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { serveProxy } from '../../test/support/served-proxy.js'

/** Loaded into the proxy's process, to tell its memory when asked. */
const PROBE = `process.on('message', () => { gc(); gc(); process.send(process.memoryUsage()) }); process.channel.unref()`

export interface Rig {
  post(to: 'upstream' | 'proxy', body: Buffer): Promise<IncomingMessage>
  /** The proxy's, after collecting garbage. */
  memory(): Promise<NodeJS.MemoryUsage>
}

/** Runs `measure` with the built `threadkeep serve` before an upstream that only drains each request and answers. */
export async function withRig<Result>(
  args: string[],
  answer: RequestListener,
  measure: (rig: Rig) => Promise<Result>,
): Promise<Result> {
  const server = createServer({ keepAliveTimeout: 0 }, (incoming, response) =>
    incoming.resume().on('end', () => answer(incoming, response)),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const upstream = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  const home = mkdtempSync(join(tmpdir(), 'threadkeep-bench-'))
  const probe = ['--expose-gc', '--import', `data:text/javascript,${encodeURIComponent(PROBE)}`]
  const { baseUrl, child, stop } = await serveProxy(home, ['--upstream', upstream, ...args], probe)
  const agent = new Agent({ keepAlive: true })
  try {
    return await measure({
      async post(to, body) {
        const outgoing = request(`${to === 'proxy' ? baseUrl : upstream}/v1/chat/completions`, {
          method: 'POST',
          agent,
        })
        return (await once(outgoing.end(body), 'response'))[0]
      },
      async memory() {
        child.send('memory')
        return (await once(child, 'message'))[0]
      },
    })
  } finally {
    agent.destroy()
    server.close().closeAllConnections()
    await stop()
    rmSync(home, { recursive: true, force: true })
  }
}
