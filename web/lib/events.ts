import { createParser } from 'eventsource-parser'
import { useEffect, useRef } from 'preact/hooks'
import type { Change } from '../../src/store/change.js'
import { Cell } from './cell.js'
import { send } from './request.js'

const RETRY_MS = { first: 500, most: 8000 }

const changes = new Cell<Change>({ type: 'reset' })
export const connection = new Cell<'connecting' | 'live' | 'lost'>('connecting')

export function useChanges(listener: (change: Change) => unknown): void {
  const latest = useRef(listener)
  latest.current = listener
  useEffect(() => changes.watch((change) => latest.current(change)), [])
}

/** Listens until the returned function is called. A hidden tab lets go: a browser allows a host only six connections. */
export function listen(): () => void {
  let controller = new AbortController()
  function follow() {
    controller.abort()
    controller = new AbortController()
    if (!document.hidden) void keepReading(controller.signal)
  }
  follow()
  document.addEventListener('visibilitychange', follow)
  return () => {
    document.removeEventListener('visibilitychange', follow)
    controller.abort()
  }
}

async function keepReading(signal: AbortSignal): Promise<void> {
  let wait = RETRY_MS.first
  while (!signal.aborted) {
    try {
      // EventSource cannot send the token in a header.
      const reader = (await send('GET', 'events', undefined, signal)).body
        ?.pipeThrough(new TextDecoderStream())
        .getReader()
      const parser = createParser({ onEvent: ({ data }) => data && changes.set(JSON.parse(data)) })
      wait = RETRY_MS.first
      connection.set('live')
      for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read())
        parser.feed(chunk.value)
    } catch {
      // However it ended, the cure is to connect again.
    }
    if (signal.aborted) return
    connection.set('lost')
    await new Promise((resolve) => setTimeout(resolve, wait))
    wait = Math.min(wait * 2, RETRY_MS.most)
  }
}
