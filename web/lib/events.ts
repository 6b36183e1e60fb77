import { createParser } from 'eventsource-parser'
import { useLayoutEffect, useRef } from 'preact/hooks'
import type { Change } from '../../src/store/change.js'
import { Cell } from './cell.js'
import { send } from './request.js'

const RETRY_MS = { first: 500, most: 8000 }

/** The service writes every 15 seconds. A connection that died in a laptop's sleep gives no other sign. */
const LONGEST_SILENCE_MS = 45_000

const changes = new Cell<Change>({ type: 'reset' })
export const connection = new Cell<'connecting' | 'live' | 'lost'>('connecting')

export function useChanges(listener: (change: Change) => unknown): void {
  const latest = useRef(listener)
  latest.current = listener
  useLayoutEffect(() => changes.watch((change) => latest.current(change)), [])
}

/** Calls `refresh` after any change, but at most once in `ms`. */
export function useAnyChange(refresh: () => void, ms: number): void {
  const pace = useRef({ last: -ms, isPlanned: false }).current
  useChanges(() => {
    if (pace.isPlanned) return
    pace.isPlanned = true
    setTimeout(
      () => {
        Object.assign(pace, { last: performance.now(), isPlanned: false })
        refresh()
      },
      pace.last + ms - performance.now(),
    )
  })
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
    // However it ends, the cure is to connect again.
    await read(signal).catch(() => {})
    if (signal.aborted) return
    wait = connection.value === 'live' ? RETRY_MS.first : Math.min(wait * 2, RETRY_MS.most)
    connection.set('lost')
    await new Promise((resolve) => setTimeout(resolve, wait))
  }
}

/** By `fetch`, since EventSource cannot send the token in a header. The first event is always a `reset`. */
async function read(signal: AbortSignal): Promise<void> {
  const silence = new AbortController()
  const watch = () => setTimeout(() => silence.abort(), LONGEST_SILENCE_MS)
  let timer = watch()
  const { body } = await send('GET', 'events', undefined, AbortSignal.any([signal, silence.signal]))
  connection.set('live')
  const parser = createParser({ onEvent: ({ data }) => changes.set(JSON.parse(data)) })
  function write(text: string) {
    clearTimeout(timer)
    timer = watch()
    parser.feed(text)
  }
  await body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }))
}
