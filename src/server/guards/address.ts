import { isIP } from 'node:net'
import type { MiddlewareHandler } from 'hono'
import { failure } from '../errors.js'
import type { ServiceOptions } from '../service.js'

const bare = (host: string) => host.replace(/^\[|\]$/g, '').toLowerCase()

export const isLoopback = (host: string): boolean => /^(?:localhost|127(?:\.\d{1,3}){3}|::1)$/.test(bare(host))

const parsed = (url: string) => (URL.canParse(url) ? new URL(url) : undefined)

/**
 * Keeps out other sites' pages: by Host those that point their own name at this address, and by Origin the rest. A
 * plain IP address cannot be pointed elsewhere.
 */
export function checkAddress({ host, allowedHosts }: ServiceOptions): MiddlewareHandler {
  const named = new Set(allowedHosts.map(bare))
  const isOwn = (name: string) =>
    isLoopback(name) || named.has(name) || name === bare(host) || (!isLoopback(host) && isIP(name) !== 0)
  return async (c, next) => {
    const asked = new URL(c.req.url)
    if (!isOwn(bare(asked.hostname)))
      return failure(c, 403, 'This Host is not allowed. Name it with "threadkeep serve --allow-host".')
    const origin = c.req.header('origin')
    if (origin === undefined) return next()
    const page = parsed(origin)
    // A reverse proxy may change the Host, but not the page's own name.
    const isProxied = page && named.has(bare(page.hostname)) && !isLoopback(page.hostname)
    return page?.host === asked.host || isProxied ? next() : failure(c, 403, 'This Origin is not allowed.')
  }
}
