import { existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { InputError } from '../../core/input-error.js'
import type { Store } from '../../store/store.js'
import { FileFeed } from '../ingest/file-feed.js'
import { Ingester, type Stored } from '../ingest/ingester.js'
import { LiveFold } from '../ingest/live-fold.js'
import { sessionFeed } from '../ingest/opencode-database.js'
import { publish } from '../ingest/publish.js'
import type { Awaited, Usage } from './requests.js'
import type { SessionRef } from './session-ref.js'

const NOT_STORED = {
  empty: 'The session has no transcript to read.',
  subagent: "The session is a subagent's, which has no ledger.",
  forgotten: 'The conversation was forgotten, and is not stored again.',
}
const FLUSH_PATIENCE_MS = 3000
const FLUSH_POLL_MS = 5
/** Parallel calls put their results, and a host its notes, after the entry that is awaited. */
const RECENT_RECORDS = 200

/** A session's transcript, store and fold, kept in step at the cost of what is new. Calls must not overlap. */
export class FollowedSession {
  readonly #ingester: Ingester
  #live: LiveFold | undefined

  constructor(
    readonly store: Store,
    private readonly ref: SessionRef,
  ) {
    const { host, transcript, sessionId } = ref
    const feed = host === 'opencode' ? sessionFeed(transcript, sessionId) : new FileFeed(transcript)
    this.#ingester = new Ingester(store, feed)
  }

  /** Stores what the transcript has gained. Otherwise it says why there is nothing to store. */
  async ingest(): Promise<Stored | keyof typeof NOT_STORED> {
    if (!existsSync(this.ref.transcript)) return 'empty'
    const result = await this.#ingester.sync()
    return result.status === 'stored' ? result : result.status
  }

  /** Hosts write their transcripts late, so this can wait for the last thing that happened. */
  async require(awaited?: Awaited): Promise<Stored> {
    for (const deadline = Date.now() + FLUSH_PATIENCE_MS; ; await sleep(FLUSH_POLL_MS)) {
      // Asked first, since the first reading of a long transcript may outlast the patience.
      const isLastTry = !awaited || Date.now() > deadline
      const stored = await this.ingest()
      if (typeof stored === 'string') {
        if (isLastTry || stored !== 'empty') throw new InputError(NOT_STORED[stored])
      } else if (!awaited || (await this.#holds(stored, awaited))) return stored
      else if (isLastTry) throw new InputError('The latest messages did not reach the transcript in time.')
    }
  }

  async fold({ info }: Stored): Promise<LiveFold> {
    if (this.#live?.id !== info.id) this.#live = new LiveFold(this.store, info.id)
    await this.#live.catchUp()
    return this.#live
  }

  /** Writes the live documents. What the host says of its context goes ahead of what its transcript does. */
  async publish(stored: Stored, usage: Usage) {
    const { contextTokens = stored.cursor.contextTokens, window = stored.cursor.window } = usage
    const cursor = { ...stored.cursor, contextTokens, window }
    return publish(this.store, { info: stored.info, cursor }, await this.fold(stored), { isLatest: true })
  }

  async #holds({ info }: Stored, { resultOf, replyEnd }: Awaited): Promise<boolean> {
    const records = await this.store.read(info.id, Math.max(0, info.length - RECENT_RECORDS))
    const entries = records.flatMap(({ entries }) => entries)
    const reply = entries.findLast((entry) => entry.kind === 'agent')
    return (
      (resultOf === undefined || entries.some((entry) => entry.kind === 'result' && entry.callId === resultOf)) &&
      (replyEnd === undefined || reply?.text.trimEnd().endsWith(replyEnd.trim()) === true)
    )
  }
}
