import type { Change } from '../store/change.js'
import type { Store } from '../store/store.js'

const MOST_WAITING = 1000

/** The changes that one client has yet to hear. Repeats fold into one, so a slow client takes bounded memory. */
export class Subscription {
  readonly #waiting = new Map<string, Change>()
  #wake = () => {}
  isClosed = false

  constructor(
    readonly owner: string | undefined,
    private readonly wants: (change: Change) => boolean,
  ) {}

  offer(change: Change): void {
    if (change.type !== 'reset' && !this.wants(change)) return
    if (this.#waiting.size >= MOST_WAITING) {
      this.#waiting.clear()
      this.offer({ type: 'reset' })
    }
    const key = `${change.type} ${change.conversation}`
    // A repeat moves to the end, so that the last word on a conversation is its latest.
    this.#waiting.delete(key)
    this.#waiting.set(key, change)
    this.#wake()
  }

  /** Empty where nothing came in time. */
  async take(timeoutMs: number): Promise<Change[]> {
    if (this.#waiting.size === 0 && !this.isClosed) {
      let timer: NodeJS.Timeout | undefined
      await new Promise<void>((resolve) => {
        this.#wake = resolve
        timer = setTimeout(resolve, timeoutMs)
      })
      clearTimeout(timer)
    }
    const changes = [...this.#waiting.values()]
    this.#waiting.clear()
    return changes
  }

  close(): void {
    this.isClosed = true
    this.#wake()
  }
}

export interface EventHub {
  subscriptions: Set<Subscription>
  isClosed: boolean
  close(): Promise<void>
}

/** One listener to the store for all of this node's clients. */
export async function openEventHub(store: Store): Promise<EventHub> {
  const subscriptions = new Set<Subscription>()
  const stop = await store.listen((change) => {
    for (const subscription of subscriptions) subscription.offer(change)
  })
  const hub: EventHub = {
    subscriptions,
    isClosed: false,
    close() {
      hub.isClosed = true
      for (const subscription of subscriptions) subscription.close()
      return stop()
    },
  }
  return hub
}
