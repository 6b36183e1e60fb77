import { once } from 'node:events'
import { createServer } from 'node:http'
import { type AddressInfo, isIPv6 } from 'node:net'
import type { Logger } from 'pino'
import type { Registry } from 'prom-client'
import { InputError } from '../../core/input-error.js'
import { dataFolder } from '../../service/home.js'
import { cutsInStore } from '../../service/keeper/cuts-in-store.js'
import { Keeper, type Policy } from '../../service/keeper/index.js'
import { Observers } from '../../service/keeper/observers.js'
import type { Store } from '../../store/store.js'
import { isLoopback } from '../guards/address.js'
import type { Door } from './admission.js'
import { BodyParser } from './body-parser.js'
import { forward } from './forward.js'
import { Journal } from './journal.js'
import { UpstreamClient } from './upstream-client.js'
import { baseUrlOf, KEY_MOUNT, parseUpstreams } from './upstreams.js'

export interface ProxyOptions extends Pick<Door, 'tenantOfKey'> {
  /** Each is `URL` or `NAME=URL`. */
  upstreams: readonly string[]
  host: string
  port: number
  policy: Policy
  /** Whether conversations go in the store. If not, cuts are kept in memory. */
  isStoring: boolean
  /** Whether the observer reads those that are stored, with the model in the user's settings. */
  isObserving?: boolean
  store: Store
  log: Logger
  metrics: Registry
}

export interface RunningProxy {
  url: string
  /** For each upstream, the base URL to give its clients. */
  routes: { baseUrl: string; upstream: string }[]
  close(): Promise<void>
}

/** Longer than clients keep an idle connection, so that none is closed under a request. */
const KEEP_ALIVE_MS = 120_000
/** How long running replies have to end at shutdown. */
const GRACE_MS = 5000

/** The proxy has a port of its own, since every path on it is the upstream's, and so is the key. */
export async function startProxy(options: ProxyOptions): Promise<RunningProxy> {
  const { host, store } = options
  const upstreams = parseUpstreams(options.upstreams)
  const name = isIPv6(host) ? `[${host}]` : host
  for (const url of upstreams.map(({ origin }) => new URL(origin)))
    if (isLoopback(url.hostname) && url.port === String(options.port))
      throw new InputError(`The upstream ${url.origin} is the proxy's own address. Choose another --proxy-port.`)

  const onNotice = (notice: string) => options.log.warn(notice)
  const observers = options.isObserving ? new Observers(store, { home: dataFolder(), onNotice }) : undefined
  const cuts = options.isStoring ? cutsInStore(store) : undefined
  const context = {
    upstreams,
    isLoopback: isLoopback(host),
    tenantOfKey: options.tenantOfKey,
    parser: new BodyParser(),
    keeper: new Keeper(options.policy, cuts && (observers?.watching(cuts) ?? cuts)),
    client: new UpstreamClient(),
    journal: new Journal(options.log, options.metrics),
  }
  const running = new Set<Promise<unknown>>()
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    const done: Promise<unknown> = forward(context, request, response).then(() => running.delete(done))
    running.add(done)
  })
  await once(server.listen(options.port, host), 'listening').catch(({ code }) => {
    throw new InputError(`The proxy cannot listen on ${name}:${options.port} (${code}). Choose another --proxy-port.`)
  })

  const url = `http://${name}:${(server.address() as AddressInfo).port}`
  const entrance = context.isLoopback ? url : `${url}${KEY_MOUNT}/KEY`
  return {
    url,
    routes: upstreams.map((each) => ({ baseUrl: baseUrlOf(entrance, each), upstream: each.origin + each.base })),
    async close() {
      server.close()
      const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MS)
      while (running.size > 0) await Promise.all(running)
      clearTimeout(deadline)
      server.closeAllConnections()
      await Promise.all([context.client.close(), observers?.stop()])
    },
  }
}
