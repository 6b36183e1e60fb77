import type { ToolTable } from '../../core/work/tools.js'
import type { Store } from '../../store/store.js'
import type { Feed } from '../ingest/feed.js'
import { type Ingested, Ingester, type Stored } from '../ingest/ingester.js'
import { LiveFold } from '../ingest/live-fold.js'
import { publish } from '../ingest/publish.js'
import { BackgroundObserver } from '../observer/background.js'
import type { WatchEvent } from './watch-event.js'

export interface Surroundings {
  store: Store
  /** Where the live documents go, if not in the data folder. */
  out?: string
  tools?: ToolTable
  tell(event: WatchEvent): void
}

/** One transcript and its live documents. Released, it keeps only what it takes to notice a change. */
export class Followed {
  status: Ingested['status'] = 'empty'
  /** When its reader or fold was last needed. Undefined while it holds neither. */
  usedAt: number | undefined
  #ingester: Ingester | undefined
  #live: LiveFold | undefined
  #stored: Stored | undefined
  #observer: BackgroundObserver | undefined
  /** It has grown since the observer last heard of it. */
  #hasGrown = false
  #stamp: string | undefined
  #published: { version: string; notices: Set<string> } | undefined

  constructor(
    private readonly open: () => Feed,
    private readonly surroundings: Surroundings,
  ) {}

  /** Stores what is new in the transcript. Returns whether the conversation is longer or shorter for it. */
  async ingest(signal?: AbortSignal): Promise<boolean> {
    if (this.status === 'subagent') return false
    const { store, tell } = this.surroundings
    const feed = this.#ingester?.feed ?? this.open()
    const stamp = feed.stamp()
    if (stamp === this.#stamp) return false
    this.usedAt = Date.now()
    this.#ingester ??= new Ingester(store, feed)
    const result = await this.#ingester.sync(signal)
    const before = this.#stored?.info
    this.#stamp = stamp
    this.status = result.status
    if (result.status !== 'stored') return false
    this.#stored = result
    // What is merely found at the start is not worth a model's time: it may never go on.
    this.#hasGrown ||= before !== undefined && before.length !== result.info.length
    if (result.skipped.length > 0) tell({ kind: 'skipped', source: feed.source, skipped: result.skipped })
    return before?.id !== result.info.id || before.length !== result.info.length
  }

  /** Writes the documents, unless the stored conversation is as it was the last time. */
  async publish(isLatest: boolean): Promise<void> {
    const { store, out, tools, tell } = this.surroundings
    const info = this.status === 'stored' && this.#stored && (await store.find(this.#stored.info.id))
    if (!info || !this.#stored) return
    const { id } = info
    const version = JSON.stringify([
      id,
      info.length,
      info.title,
      await store.revision(id),
      this.#stored.cursor.contextTokens,
    ])
    if (version === this.#published?.version) return
    this.usedAt = Date.now()
    if (this.#live?.id !== id) this.#live = new LiveFold(store, id, tools)
    await this.#live.catchUp()
    const { document, flags, question } = await publish(store, { ...this.#stored, info }, this.#live, { out, isLatest })
    const events: WatchEvent[] = [
      { kind: 'following', id, document },
      ...flags.map((flag) => ({ kind: 'flag' as const, id, flag })),
      ...(question ? [{ kind: 'question' as const, id, question }] : []),
    ]
    for (const event of events) if (!this.#published?.notices.has(noticeOf(event))) tell(event)
    this.#published = { version, notices: new Set(events.map(noticeOf)) }
    if (this.#hasGrown) await this.#observe(this.#live)
  }

  /** Its notes raise the conversation's revision, and so get published like any control. */
  async #observe(live: LiveFold): Promise<void> {
    const { store, tell } = this.surroundings
    this.#hasGrown = false
    if (this.#observer?.id !== live.id) await this.stopObserver()
    this.#observer ??= new BackgroundObserver(store, live.id, (message) =>
      tell({ kind: 'problem', source: live.id, message }),
    )
    this.#observer.nudge({ live })
  }

  async stopObserver(): Promise<void> {
    await this.#observer?.stop()
    this.#observer = undefined
  }

  release(): void {
    this.#ingester = undefined
    this.#live = undefined
    this.usedAt = undefined
  }
}

/** A flag whose figures move, as the window fills, is still the same flag. */
function noticeOf(event: WatchEvent): string {
  if (event.kind !== 'flag') return JSON.stringify(event)
  const { kind, severity, text } = event.flag
  return `${event.id} ${kind} ${severity} ${text.replace(/[\d,.]+/g, '')}`
}
