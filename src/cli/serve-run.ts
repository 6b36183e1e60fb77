import { once } from 'node:events'
import { pino } from 'pino'
import { collectDefaultMetrics } from 'prom-client'
import { foldingOnThread } from '../server/folding/on-thread.js'
import { isLoopback } from '../server/guards/address.js'
import { startService } from '../server/start.js'
import { callerWith, checkedAdminToken } from '../service/channels/keys.js'
import { readServiceSettings } from '../service/channels/settings.js'
import { dataFolder, storeFile } from '../service/home.js'
import { shownUrl } from '../store/open-url.js'
import type { Store } from '../store/store.js'
import { printLines } from './print.js'
import { startProxyFrom } from './proxy-options.js'
import type { ServeFlags } from './serve-commands.js'
import { withDatabase } from './serve-database.js'

export async function serve(flags: ServeFlags): Promise<void> {
  const stop = new AbortController()
  const stopped = once(stop.signal, 'abort')
  const { THREADKEEP_ADMIN_TOKEN: chosen } = process.env
  const adminToken = chosen === undefined ? undefined : checkedAdminToken(chosen)
  const log = pino(
    { level: flags.logLevel, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } },
    process.stderr,
  )
  await withDatabase(flags.database, async (store) => {
    const home = dataFolder()
    const thread = foldingOnThread({ home, database: flags.database })
    const service = await startService(store, log, {
      home,
      folding: thread.folding,
      host: flags.host,
      port: flags.port,
      allowedHosts: flags.allowHost ?? [],
      adminToken,
      channelWindow: flags.channelWindow,
      maxBodyBytes: flags.maxBody * 2 ** 20,
      requestsPerMinute: flags.rateLimit,
      scanIntervalMs: flags.scanInterval,
      scanConcurrency: flags.scanConcurrency,
    })
    let proxy: Awaited<ReturnType<typeof startProxyFrom>>
    try {
      const { registry: metrics } = service.metrics
      collectDefaultMetrics({ register: metrics })
      const tenantOfKey = async (key: string) => (await callerWith(store, key))?.tenant
      proxy = await startProxyFrom(flags, { store, log, host: flags.host, metrics, tenantOfKey })
      // A second signal finds no handler, and ends the process at once.
      for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort())
      // A token that the operator chose stays out of the output, which a container may keep as a log.
      const link = adminToken ? `${service.url}/` : `${service.url}/#token=${service.adminToken}`
      const routes = proxy?.routes.map(({ baseUrl, upstream }) => `Proxy: ${baseUrl} -> ${upstream}`) ?? []
      printLines([...(await banner(store, flags, service.url, link)), ...routes])
      await stopped
      log.info('draining')
    } finally {
      await Promise.all([service.close(), proxy?.close()]).finally(thread.close)
    }
  })
}

async function banner(store: Store, { database, host }: ServeFlags, url: string, link: string): Promise<string[]> {
  const { enabled, threshold_percent } = (await readServiceSettings(store)).auto_compaction
  const hasKey = (await store.keys()).some(({ tenant }) => tenant !== undefined)
  return [
    `Dashboard: ${link}`,
    `API: ${url}/api/v1, described at ${url}/openapi.json`,
    `Store: ${database === undefined ? storeFile() : shownUrl(database)}`,
    `Auto-compaction of channels: ${enabled ? `on, at ${threshold_percent}% of the window` : "off. Turn it on in the dashboard's settings."}`,
    ...(hasKey
      ? []
      : [`Keys: none yet. Make one with: threadkeep keys create my-app${database ? ' --database URL' : ''}`]),
    ...(isLoopback(host) ? [] : [`Other machines can reach ${host} over plain HTTP. Put a proxy with TLS in front.`]),
  ]
}
