import { createParser } from 'eventsource-parser'

export interface Reply {
  status: number
  headers: Headers
  // biome-ignore lint/suspicious/noExplicitAny: each test knows the shape that it asked for
  body: any
}

export type Client = ReturnType<typeof clientOf>

/** Calls the routes under `base` with a token. */
export function clientOf(base: string, token: string) {
  const authorization = `Bearer ${token}`
  async function send(method: string, path: string, body?: unknown, more: Record<string, string> = {}): Promise<Reply> {
    const headers = { authorization, ...(body !== undefined && { 'content-type': 'application/json' }), ...more }
    const response = await fetch(base + path, { method, headers, body: JSON.stringify(body) })
    const text = await response.text()
    const isJson = response.headers.get('content-type')?.includes('json')
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text }
  }

  /** Resolves once it is subscribed. `seen` grows as events come. */
  async function events(query = '') {
    const stop = new AbortController()
    const response = await fetch(`${base}/events${query}`, { headers: { authorization }, signal: stop.signal })
    if (!response.ok || !response.body) throw new Error(await response.text())
    const seen: Record<string, string>[] = []
    const parser = createParser({ onEvent: ({ data }) => seen.push(JSON.parse(data)) })
    const ended = response.body
      .pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write: (text) => parser.feed(text) }))
      .catch(() => {})
    return { seen, ended, close: () => stop.abort() }
  }

  return {
    token,
    send,
    events,
    get: (path: string) => send('GET', path),
    post: (path: string, body?: unknown, headers?: Record<string, string>) => send('POST', path, body, headers),
    put: (path: string, body: unknown) => send('PUT', path, body),
    patch: (path: string, body: unknown) => send('PATCH', path, body),
    delete: (path: string) => send('DELETE', path),
  }
}
