import { setTimeout as sleep } from 'node:timers/promises'
import { BUILT_IN } from '../../store/compactions.js'
import type { Store } from '../../store/store.js'
import { readServiceSettings } from './settings.js'

export interface ObservingOptions {
  home: string
  /** How many channels this node has a model read at a time. */
  concurrency: number
  /** The observer could not go on. Without an error, it was the model that failed. */
  onProblem(conversation: string | undefined, error?: unknown): void
}

/** Each pass folds a channel's whole log, so a burst of appends gets one. */
const GATHER_MS = 2000
const PATIENCE_MS = 10_000

/** Has the utility model, where one is chosen, read what is new in channels. Nothing that goes wrong in it is thrown. */
export class ChannelObserver {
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
    this.#waiting.add(id)
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      this.#startWaiting()
    }, GATHER_MS)
  }

  /** Before a summary. It waits briefly, and not at all behind other channels, so a slow model holds up no queue. */
  async catchUp(id: string): Promise<void> {
    const model = await this.#model()
    if (model === undefined) return
    if (!this.#running.has(id) && !this.#start(id, model)) return this.nudge(id)
    const waited = new AbortController()
    await Promise.race([this.#running.get(id), sleep(PATIENCE_MS, undefined, waited).catch(() => {})])
    waited.abort()
  }

  /** Gives up the requests that are out. */
  async stop(): Promise<void> {
    this.#stopping.abort()
    clearTimeout(this.#timer)
    this.#waiting.clear()
    await Promise.all([this.#starting, ...this.#running.values()])
  }

  async #model(): Promise<string | undefined> {
    const { utility_model: model } = await readServiceSettings(this.store)
    return model === BUILT_IN ? undefined : model
  }

  #startWaiting(): void {
    if (this.#waiting.size === 0) return
    this.#starting = this.#starting
      .then(async () => {
        const model = await this.#model()
        if (model === undefined) return this.#waiting.clear()
        for (const id of this.#waiting) if (!this.#running.has(id) && !this.#start(id, model)) break
      })
      .catch((error: unknown) => this.options.onProblem(undefined, error))
  }

  /** Returns whether there was room. */
  #start(id: string, model: string): boolean {
    if (this.#running.size >= this.options.concurrency || this.#stopping.signal.aborted) return false
    this.#waiting.delete(id)
    const run = this.#observe(id, model)
      .catch((error: unknown) => this.options.onProblem(id, error))
      .then(() => {
        this.#running.delete(id)
        if (this.#timer === undefined) this.#startWaiting()
      })
    this.#running.set(id, run)
    return true
  }

  /** A channel that has opted out is sent to no model. */
  async #observe(id: string, model: string): Promise<void> {
    const channel = await this.store.channel(id)
    if (!channel?.autoCompaction) return
    const { observe } = await import('../observer/index.js')
    const { model: mainModel, window, tokens: contextTokens } = channel
    const { home, onProblem } = this.options
    const options = { model, mainModel, window, contextTokens, home, signal: this.#stopping.signal }
    // A notice may quote the provider, which may quote the conversation.
    if ((await observe(this.store, id, options)).notices.length > 0) onProblem(id)
  }
}
