import { useLayoutEffect, useReducer } from 'preact/hooks'

/** A value that several components show. */
export class Cell<Value> {
  readonly #watchers = new Set<(value: Value) => void>()

  constructor(public value: Value) {}

  set(value: Value): void {
    this.value = value
    for (const watcher of this.#watchers) watcher(value)
  }

  watch(watcher: (value: Value) => void): () => void {
    this.#watchers.add(watcher)
    return () => this.#watchers.delete(watcher)
  }
}

export function useCell<Value>(cell: Cell<Value>): Value {
  const [, redraw] = useReducer((count: number, _: unknown) => count + 1, 0)
  useLayoutEffect(() => cell.watch(redraw), [cell])
  return cell.value
}
