import type { Store } from '../../store/store.js'
import { LiveFold } from '../ingest/live-fold.js'
import { BackgroundObserver, type ObserveOptions } from '../observer/index.js'
import type { Cuts, Fill } from './cuts.js'
import { Recent } from './recent.js'

/** Each saves reading a whole log again. */
const MOST_FOLDS = 50

const warn = (notice: string) => process.emitWarning(notice, 'Threadkeep')

/** An observer in the background for each conversation that a keeper stores. */
export class Observers {
  readonly #running = new Map<string, BackgroundObserver>()
  readonly #folds = new Recent<string, LiveFold>(MOST_FOLDS)

  constructor(
    private readonly store: Store,
    private readonly options: ObserveOptions & { onNotice?(notice: string): void },
  ) {}

  watching(cuts: Cuts): Cuts {
    return {
      ...cuts,
      save: async (path, fill) => {
        const id = await cuts.save?.(path, fill)
        if (fill && id !== undefined) this.#nudge(id, fill)
        return id
      },
    }
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#running.values()].map((observer) => observer.stop()))
  }

  #nudge(id: string, { model, fullAt, contextTokens }: Fill): void {
    const window = Number.isFinite(fullAt) && fullAt >= 1 ? Math.round(fullAt) : undefined
    const live = this.#folds.get(id) ?? new LiveFold(this.store, id)
    this.#folds.set(id, live)
    const running = this.#running.get(id)
    const observer = running ?? new BackgroundObserver(this.store, id, this.options.onNotice ?? warn)
    observer.nudge({ mainModel: model, window, contextTokens, ...this.options, live })
    if (running) return
    this.#running.set(id, observer)
    void observer.idle().then(() => this.#running.delete(id))
  }
}
