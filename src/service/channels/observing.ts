import { BUILT_IN } from '../../store/compactions.js'
import type { Store } from '../../store/store.js'
import { readServiceSettings, type ServiceSettings } from './settings.js'

export interface ObservingOptions {
  home: string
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
  readonly #stopping = new AbortController()
  #timer: NodeJS.Timeout | undefined
  #starting = Promise.resolve()

  constructor(
    private readonly store: Store,
    private readonly options: ObservingOptions,
  ) {}

  /** The channel has grown. */
  nudge(id: string): void {
    if (this.#stopping.signal.aborted) return
    this.#grown.add(id)
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      for (const each of this.#grown) this.#waiting.add(each)
      this.#grown.clear()
      this.#startWaiting()
    }, GATHER_MS)
  }

  /** Gives up the requests that are out. */
  async stop(): Promise<void> {
    this.#stopping.abort()
    clearTimeout(this.#timer)
    this.#waiting.clear()
    await Promise.all([this.#starting, ...this.#running.values()])
  }

  #startWaiting(): void {
    if (this.#waiting.size === 0) return
    this.#starting = this.#starting
      .then(async () => {
        const settings = await readServiceSettings(this.store)
        if (settings.utility_model === BUILT_IN) this.#waiting.clear()
        for (const id of this.#waiting) {
          if (this.#running.size >= this.options.concurrency) break
          if (!this.#running.has(id)) this.#start(id, settings)
        }
      })
      .catch((error: unknown) => this.options.onProblem(undefined, error))
  }

  #start(id: string, settings: ServiceSettings): void {
    this.#waiting.delete(id)
    const run = this.#observe(id, settings)
      .catch((error: unknown) => this.options.onProblem(id, error))
      .then(() => {
        this.#running.delete(id)
        this.#startWaiting()
      })
    this.#running.set(id, run)
  }

  /** A channel that has opted out is sent to no model. */
  async #observe(
    id: string,
    { utility_model: model, auto_compaction_threshold: threshold }: ServiceSettings,
  ): Promise<void> {
    const channel = await this.store.channel(id)
    if (!channel?.autoCompaction) return
    const { observe } = await import('../observer/index.js')
    const { home, onProblem } = this.options
    const { notices } = await observe(this.store, id, {
      model,
      home,
      mainModel: channel.model,
      // The observer catches up as the context nears this size.
      window: Math.ceil(channel.window * threshold),
      contextTokens: channel.tokens,
      signal: this.#stopping.signal,
    })
    // A notice may quote the provider, which may quote the conversation.
    if (notices.length > 0) onProblem(id)
  }
}
