import { InputError } from '../../core/input-error.js'

export interface Upstream {
  /** Where it is on the proxy: `/NAME`, or nothing for the default. */
  mount: string
  origin: string
  /** Its own path, with no slash at the end. */
  base: string
}

const VERSION = '/v1'
const NAMED = /^([\w-]+)=(.*)$/s
/** The start of a path that carries a key. */
export const KEY_MOUNT = '/key'

/** Reads `URL` or `NAME=URL`. A mistake is not quoted, since it may hold a key. */
function parseUpstream(text: string): Upstream {
  const [, name, address = text] = NAMED.exec(text) ?? []
  const url = URL.canParse(address) ? new URL(address) : undefined
  if (!url || !/^https?:$/.test(url.protocol))
    throw new InputError('An upstream must be a URL that starts with http:// or https://, or NAME=URL.')
  if (url.username || url.password || url.search || url.hash)
    throw new InputError("An upstream's URL takes no password or query. Clients send their own keys and parameters.")
  const mount = name ? `/${name}` : ''
  if (mount === VERSION || mount === KEY_MOUNT) throw new InputError(`An upstream cannot be named "${name}".`)
  return { mount, origin: url.origin, base: url.pathname.replace(/\/+$/, '') }
}

/** Named upstreams come first, since the default takes every path. */
export function parseUpstreams(texts: readonly string[]): Upstream[] {
  const upstreams = texts.map(parseUpstream)
  if (new Set(upstreams.map(({ mount }) => mount)).size < upstreams.length)
    throw new InputError('Give each upstream a name of its own, as in --upstream local=http://127.0.0.1:11434/v1.')
  return upstreams.toSorted((one, other) => other.mount.length - one.mount.length)
}

const isUnder = (path: string, folder: string) => path === folder || path.startsWith(`${folder}/`)

/** The upstream that a path leads to, and the path there. A `/v1` on both sides counts once. */
export function routeTo(
  upstreams: readonly Upstream[],
  path: string,
): { upstream: Upstream; path: string } | undefined {
  const upstream = upstreams.find(({ mount }) => isUnder(path, mount))
  if (!upstream) return undefined
  const rest = path.slice(upstream.mount.length)
  const isDoubled = upstream.base.endsWith(VERSION) && isUnder(rest, VERSION)
  return { upstream, path: upstream.base + (isDoubled ? rest.slice(VERSION.length) : rest) || '/' }
}

/** What a client should use in place of the upstream's URL. */
export const baseUrlOf = (proxyUrl: string, { mount, base }: Upstream): string =>
  proxyUrl + mount + (base.endsWith(VERSION) ? VERSION : '')
