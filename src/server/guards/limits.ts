import type { MiddlewareHandler } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import { figure } from '../../core/text/clip.js'
import { failure } from '../errors.js'
import type { Env } from '../service.js'

const MINUTE_MS = 60_000

/** A token bucket for each tenant, and one for the admin, that holds a minute's requests. */
export function limitRate(perMinute: number): MiddlewareHandler<Env> {
  const buckets = new Map<string | undefined, { left: number; at: number }>()
  return async (c, next) => {
    const { tenant } = c.var.caller
    const now = performance.now()
    const { left: before, at } = buckets.get(tenant) ?? { left: perMinute, at: now }
    const left = Math.min(perMinute, before + ((now - at) / MINUTE_MS) * perMinute)
    if (left < 1) {
      const seconds = Math.ceil(((1 - left) / perMinute) * 60)
      return failure(c, 429, `The limit is ${figure(perMinute)} requests a minute.`, { 'Retry-After': String(seconds) })
    }
    buckets.set(tenant, { left: left - 1, at: now })
    return next()
  }
}

export const limitBody = (maxSize: number): MiddlewareHandler =>
  bodyLimit({ maxSize, onError: (c) => failure(c, 413, `A request may have ${figure(maxSize)} bytes.`) })

/** The validator passes over a body of another type, which would drop its options in silence. */
export const requireJson: MiddlewareHandler = async (c, next) => {
  const hasBody = Number(c.req.header('content-length')) > 0 || c.req.header('transfer-encoding') !== undefined
  const isJson = /^application\/json\s*(?:;|$)/i.test(c.req.header('content-type') ?? '')
  // Many clients name the type on every request, and the validator would then take no body for a broken one.
  if (!hasBody) c.req.raw.headers.delete('content-type')
  return hasBody && !isJson ? failure(c, 415, 'Send the body with "Content-Type: application/json".') : next()
}
