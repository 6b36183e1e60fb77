import type { MiddlewareHandler } from 'hono'
import { matchedRoutes } from 'hono/route'
import type { ScanEvent } from '../service/scan/scanner.js'
import { loggable } from './errors.js'
import type { Env, Service } from './service.js'

const tenths = (ms: number) => Math.round(ms * 10) / 10

/** It notes a route's pattern, never the URL, which may hold a search's words. */
export const recordRequests =
  ({ log, metrics }: Service): MiddlewareHandler<Env> =>
  async (c, next) => {
    const start = performance.now()
    await next()
    const ms = performance.now() - start
    const route = matchedRoutes(c).findLast(({ method }) => method !== 'ALL')?.path ?? 'unknown'
    const labels = { method: c.req.method, route, status: c.res.status }
    metrics.requests.observe(labels, ms / 1000)
    const isRoutine = c.req.method === 'GET' && c.res.status < 400
    log[isRoutine ? 'debug' : 'info'](
      { ...labels, tenant: c.var.caller?.tenant, key: c.var.caller?.id, ms: tenths(ms) },
      'request',
    )
  }

export function recordScan({ log, metrics }: Service, event: ScanEvent): void {
  if (event.kind === 'problem') log.error({ error: loggable(event.error) }, 'scan failed')
  else if (event.kind === 'tick') {
    const { isEnabled, due, ms } = event
    metrics.ticks.observe(ms / 1000)
    metrics.due.set(due)
    metrics.enabled.set(+isEnabled)
    log[due > 0 ? 'info' : 'debug']({ enabled: isEnabled, due, ms: tenths(ms) }, 'tick')
  } else {
    const { conversation, outcome, ms } = event
    metrics.compactions.observe({ trigger: 'auto', status: outcome.status }, ms / 1000)
    if (outcome.status === 'compacted') metrics.tokensSaved.inc(Math.max(0, outcome.tokensBefore - outcome.tokensAfter))
    const error = 'error' in outcome && outcome.error ? loggable(outcome.error) : undefined
    const needsHuman = 'failures' in outcome || (outcome.status === 'compacted' && outcome.archived !== undefined)
    const level = needsHuman ? 'warn' : outcome.status === 'skipped' ? 'debug' : 'info'
    log[level]({ conversation, ...outcome, error, ms: tenths(ms) }, 'auto-compaction')
  }
}
