import { createHash } from 'node:crypto'
import type { IncomingHttpHeaders } from 'node:http'
import { isLoopback } from '../guards/address.js'
import { Refusal } from './refusal.js'
import { KEY_MOUNT } from './upstreams.js'

export interface Door {
  /** Whether only this machine can reach the proxy. */
  isLoopback: boolean
  /** The tenant that a Threadkeep key belongs to. */
  tenantOfKey(key: string): Promise<string | undefined>
}

const KEY_IN_PATH = new RegExp(`^${KEY_MOUNT}/([^/]+)`)
const CREDENTIALS = ['authorization', 'x-api-key', 'api-key', 'x-goog-api-key']
/** Open WebUI has one key for all its users, and can say whose request it is. */
const USER = 'x-openwebui-user-id'

const isLoopbackHost = (host: string) => isLoopback(host.replace(/:\d+$/, ''))

/** Desktop apps have origins such as `app://obsidian.md`. Any page can make its origin `null`. */
function isForeignPage(origin: string | undefined): boolean {
  const [, host] = /^https?:\/\/(.*)/i.exec(origin ?? '') ?? []
  return origin === 'null' || (host !== undefined && !isLoopbackHost(host))
}

/**
 * Lets in this machine's programs, and anyone with a Threadkeep key. An upstream may need no key of its own, so the
 * proxy must not open it to the network, or to the sites that the user visits.
 */
export async function admit(
  door: Door,
  headers: IncomingHttpHeaders,
  url: URL,
): Promise<{ path: string; scope: string }> {
  const [keyed = '', key = headers['x-threadkeep-key']] = KEY_IN_PATH.exec(url.pathname) ?? []
  const tenant = key === undefined ? undefined : await door.tenantOfKey(String(key))
  if (key !== undefined && tenant === undefined)
    throw new Refusal(401, 'authentication_error', 'This Threadkeep key is not known.')
  const isLocal = door.isLoopback && isLoopbackHost(headers.host ?? '') && !isForeignPage(headers.origin)
  if (tenant === undefined && !isLocal) {
    const advice = `Add ${KEY_MOUNT}/KEY to the base URL after its port, or send the header x-threadkeep-key.`
    throw new Refusal(401, 'authentication_error', `A request from elsewhere needs a Threadkeep key. ${advice}`)
  }
  const caller = [tenant, url.searchParams.get('key'), ...[...CREDENTIALS, USER].map((name) => headers[name])]
  const scope = createHash('sha256').update(JSON.stringify(caller)).digest('hex').slice(0, 32)
  return { path: url.pathname.slice(keyed.length), scope }
}
