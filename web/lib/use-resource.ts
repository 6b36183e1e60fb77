import { useEffect, useMemo, useRef, useState } from 'preact/hooks'

export interface Resource<Data> {
  /** Kept while it is loaded again, and where that fails. */
  data?: Data
  error?: Error
  reload(): void
}

/** The least time from the end of one load to the start of the next. A slow one waits longer, to leave the service to its callers. */
const PAUSE_MS = 200

/** Loads when `key` changes, and again when `version` does. However often it is asked to, one load runs at a time. */
export function useResource<Data>(key: string, load: () => Promise<Data>, version?: unknown): Resource<Data> {
  const [state, setState] = useState<{ key: string; data?: Data; error?: Error }>({ key })
  const latest = useRef({ key, load })
  latest.current = { key, load }

  const loader = useMemo(() => {
    let [isRunning, isStale, isOver] = [false, false, false]
    const isWanted = () => !isOver && latest.current.key === key
    async function reload() {
      isStale = true
      if (isRunning) return
      isRunning = true
      while (isStale && isWanted()) {
        isStale = false
        const start = performance.now()
        await latest.current.load().then(
          (data) => isWanted() && setState({ key, data }),
          (error: Error) =>
            isWanted() && setState((last) => ({ key, data: last.key === key ? last.data : undefined, error })),
        )
        await new Promise((resolve) => setTimeout(resolve, Math.max(PAUSE_MS, 2 * (performance.now() - start))))
      }
      isRunning = false
    }
    const stop = () => {
      isOver = true
    }
    return { reload, stop }
  }, [key])

  useEffect(() => loader.stop, [loader])
  useEffect(() => void loader.reload(), [loader, version])
  return { ...(state.key === key && state), reload: loader.reload }
}

const TYPING_MS = 180

/** A typed value, once the typing has paused. */
export function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), TYPING_MS)
    return () => clearTimeout(timer)
  }, [value])
  return settled
}
