import type { Store } from '../../store/store.js'
import { type ObserveOptions, observe } from './observe.js'

/** Runs the observer beside a conversation. Nothing waits for it, and nothing that goes wrong in it is thrown. */
export class BackgroundObserver {
  readonly #stop = new AbortController()
  readonly #told = new Set<string>()
  #running: Promise<void> | undefined
  #next: ObserveOptions | undefined

  constructor(
    private readonly store: Store,
    readonly id: string,
    private readonly tell: (notice: string) => void,
  ) {}

  /** The conversation has grown. */
  nudge(options: ObserveOptions): void {
    this.#next = options
    this.#running ??= this.#run()
  }

  async idle(): Promise<void> {
    await this.#running
  }

  /** Gives up the request that is out. */
  async stop(): Promise<void> {
    this.#stop.abort()
    await this.#running
  }

  async #run(): Promise<void> {
    for (let options = this.#next; options; options = this.#next) {
      this.#next = undefined
      const notices = await observe(this.store, this.id, { ...options, signal: this.#stop.signal }).then(
        (done) => done.notices,
        (error: Error) =>
          this.#told.size < this.#told.add(error.message).size ? [`The observer stopped: ${error.message}`] : [],
      )
      for (const notice of notices) this.tell(notice)
    }
    this.#running = undefined
  }
}
