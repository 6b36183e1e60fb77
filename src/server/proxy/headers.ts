import type { IncomingHttpHeaders } from 'node:http'

const HOP_BY_HOP = new Set([
  'connection',
  'expect',
  'host',
  'keep-alive',
  'proxy-authenticate',
  'proxy-authorization',
  'proxy-connection',
  'te',
  'trailer',
  'transfer-encoding',
  'upgrade',
])

/** The headers to pass on, either way: all but those of one connection, and the proxy's own. */
export function endToEnd(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  const named = String(headers.connection).toLowerCase().split(/ *, */)
  return Object.fromEntries(
    Object.entries(headers).filter(
      ([name]) => !HOP_BY_HOP.has(name) && !named.includes(name) && !name.startsWith('x-threadkeep-'),
    ),
  )
}

/** A header may hold only printable ASCII, and a model's name or a conversation's id may hold anything. */
export const headerValue = (text: string): string => text.slice(0, 500).replace(/[^ -~]/g, '?')
