import { once } from 'node:events'
import { createServer, type Server } from 'node:http'
import { type AddressInfo, isIPv6 } from 'node:net'
import { getRequestListener } from '@hono/node-server'
import type { Logger } from 'pino'
import { InputError } from '../core/input-error.js'
import { createEraser } from '../service/channels/eraser.js'
import { generatedAdminToken } from '../service/channels/keys.js'
import { ChannelObserver } from '../service/channels/observing.js'
import { startScanner } from '../service/scan/scanner.js'
import type { Store } from '../store/store.js'
import { createApp } from './app.js'
import { loggable } from './errors.js'
import { openEventHub } from './event-hub.js'
import { type Folding, foldingTasks } from './folding/tasks.js'
import { createMetrics, type Metrics } from './metrics.js'
import type { Service, ServiceOptions } from './service.js'
import { recordScan } from './telemetry.js'

export interface StartOptions extends ServiceOptions {
  /** 0 takes a free one. */
  port: number
  scanIntervalMs: number
  scanConcurrency: number
  /** By default it runs on this thread. */
  folding?: Folding
}

export interface RunningService {
  url: string
  adminToken: string
  metrics: Metrics
  /** Waits for running requests and compactions. The store stays open. */
  close(): Promise<void>
}

/** A client that stalls must not hold up a shutdown for longer. */
const DRAIN_MS = 20_000

export async function startService(store: Store, log: Logger, options: StartOptions): Promise<RunningService> {
  const { home, host, port, scanIntervalMs: intervalMs, scanConcurrency: concurrency } = options
  const { folding = foldingTasks(store, home) } = options
  const adminToken = options.adminToken ?? (await generatedAdminToken(store, home))
  const eraser = createEraser(store, home, (error) => log.error({ error: loggable(error) }, 'erasing failed'))
  const observer = new ChannelObserver(store, {
    concurrency,
    observe: folding.observe,
    abort: folding.stopObserving,
    onProblem: (conversation, error) => log.warn({ conversation, error: error && loggable(error) }, 'observer failed'),
  })
  const events = await openEventHub(store)
  const service: Service = { ...options, store, folding, log, eraser, observer, events, metrics: createMetrics() }
  const server = createServer(getRequestListener(createApp(service).fetch))
  try {
    await once(server.listen(port, host), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
      const cause = code === 'EADDRINUSE' ? 'it is in use. Choose another with --port' : code
      throw new InputError(`Cannot listen on ${host}, port ${port}: ${cause}.`)
    })
    const scanner = await startScanner(store, {
      intervalMs,
      concurrency,
      compactIfDue: folding.compactIfDue,
      tell: (event) => recordScan(service, event),
    })
    log.info({ interval_seconds: intervalMs / 1000, concurrency }, 'scanner started')
    async function close(): Promise<void> {
      await Promise.all([events.close(), observer.stop(), scanner.stop(), drain(server)])
      await eraser.finish()
      log.info('scanner stopped')
    }
    return { url: urlOf(host, server), adminToken, metrics: service.metrics, close }
  } catch (error) {
    await Promise.all([events.close(), drain(server)])
    throw error
  }
}

function urlOf(host: string, server: Server): string {
  const name = { '0.0.0.0': '127.0.0.1', '::': '::1' }[host] ?? host
  return `http://${isIPv6(name) ? `[${name}]` : name}:${(server.address() as AddressInfo).port}`
}

async function drain(server: Server): Promise<void> {
  // A connection that is kept alive would otherwise stay open after its last reply.
  const sweeper = setInterval(() => server.closeIdleConnections(), 50)
  const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS)
  await new Promise((resolve) => server.close(resolve))
  clearInterval(sweeper)
  clearTimeout(deadline)
}
