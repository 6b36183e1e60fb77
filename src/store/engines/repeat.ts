import { setTimeout as sleep } from 'node:timers/promises'

/** Runs `step` again and again, with a pause before each run. A step that fails is simply run again. */
export function repeat(pauseMs: number, step: () => Promise<void>): () => Promise<void> {
  const stopping = new AbortController()
  const loop = (async () => {
    while (!stopping.signal.aborted)
      await sleep(pauseMs, undefined, stopping)
        .then(step)
        .catch(() => {})
  })()
  return () => {
    stopping.abort()
    return loop
  }
}
