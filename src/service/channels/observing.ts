import { BUILT_IN } from '../../store/compactions.js'
import type { Store } from '../../store/store.js'
import { readServiceSettings } from './settings.js'

export interface ObservingOptions {
  /** Returns false where the model failed. */
  observe(id: string): Promise<boolean>
  /** Gives up the requests that are out. */
  abort(): Promise<void>
  /** How many channels this node has a model read at a time. */
  concurrency: number
  /** The observer could not go on. Without an error, it was the model that failed. */
  onProblem(conversation: string | undefined, error?: unknown): void
}

/** Each pass folds a channel's whole log, so a burst of appends gets one. */
const GATHER_MS = 2000

/** Has the utility model, where one is chosen, read what is new in channels. No compaction waits for it. */
export class ChannelObserver {
  readonly #grown = new Set<string>()
  readonly #waiting = new Set<string>()
  readonly #running = new Map<string, Promise<void>>()
  #isStopped = false
  #timer: NodeJS.Timeout | undefined
  #starting = Promise.resolve()

  constructor(
    private readonly store: Store,
    private readonly options: ObservingOptions,
  ) {}

  /** The channel has grown. */
  nudge(id: string): void {
    if (this.#isStopped) return
    this.#grown.add(id)
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      for (const each of this.#grown) this.#waiting.add(each)
      this.#grown.clear()
      this.#startWaiting()
    }, GATHER_MS)
  }

  async stop(): Promise<void> {
    this.#isStopped = true
    clearTimeout(this.#timer)
    this.#waiting.clear()
    await this.#starting
    if (this.#running.size > 0) await Promise.all([this.options.abort(), ...this.#running.values()])
  }

  #startWaiting(): void {
    if (this.#waiting.size === 0) return
    this.#starting = this.#starting
      .then(async () => {
        const settings = await readServiceSettings(this.store)
        if (settings.utility_model === BUILT_IN) this.#waiting.clear()
        for (const id of this.#waiting) {
          if (this.#running.size >= this.options.concurrency) break
          if (!this.#running.has(id)) this.#start(id)
        }
      })
      .catch((error: unknown) => this.options.onProblem(undefined, error))
  }

  #start(id: string): void {
    this.#waiting.delete(id)
    const run = this.options
      .observe(id)
      .then((isDone) => isDone || this.options.onProblem(id))
      .catch((error: unknown) => this.options.onProblem(id, error))
      .then(() => {
        this.#running.delete(id)
        this.#startWaiting()
      })
    this.#running.set(id, run)
  }
}
