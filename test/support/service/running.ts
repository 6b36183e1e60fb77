import { pino } from 'pino'
import { onTestFinished, vi } from 'vitest'
import { type StartOptions, startService } from '../../../src/server/start.js'
import type { Store } from '../../../src/store/store.js'
import { scratchFolder } from '../command.js'
import { clientOf } from './client.js'

export const until = <Result>(condition: () => Result | Promise<Result>) =>
  vi.waitFor(condition, { timeout: 40_000, interval: 20 })

/** Opens one more connection to the same database, which is empty at first, until the test ends. */
export type Connect = () => Promise<Store>
export type NewDatabase = () => Promise<Connect>

/** A node in this process, on a free port, until the test ends. Its channels have a window of 4,000 tokens. */
export async function runService(store: Store, options: Partial<StartOptions> = {}) {
  const logs: Record<string, unknown>[] = []
  const log = pino({ level: 'debug' }, { write: (line) => logs.push(JSON.parse(line)) })
  const running = await startService(store, log, {
    home: scratchFolder(),
    host: '127.0.0.1',
    port: 0,
    allowedHosts: [],
    channelWindow: 4000,
    maxBodyBytes: 2 ** 20,
    requestsPerMinute: 1_000_000,
    scanIntervalMs: 50,
    scanConcurrency: 2,
    ...options,
  })
  let closing: Promise<void> | undefined
  const close = () => (closing ??= running.close())
  onTestFinished(close)
  const admin = clientOf(`${running.url}/api/admin`, running.adminToken)
  const tenant = async (name: string) =>
    clientOf(`${running.url}/api/v1`, (await admin.post('/keys', { tenant: name })).body.token)
  const logged = (message: string) => logs.filter(({ msg }) => msg === message)

  /** Waits until this many more ticks have begun and ended. */
  async function ticks(count = 3): Promise<void> {
    const goal = logged('tick').length + 1 + count
    await until(() => {
      if (logged('tick').length < goal) throw new Error('The scanner does not tick.')
    })
  }

  return { url: running.url, store, admin, tenant, app: await tenant('acme'), logs, logged, ticks, close }
}
