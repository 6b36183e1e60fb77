import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { dataFolder, sessionsFolder } from '../home.js'
import { transcriptsIn } from '../ingest/transcripts-in.js'
import { applyRetention } from '../manage.js'
import { databaseStamp } from './database-stamp.js'
import { Discovery } from './discovery.js'
import { Followed, type Surroundings } from './followed.js'
import type { Place } from './places.js'
import { Problems, RETRY_MS } from './problems.js'

export const RECENT_HOURS = 24
const STEP_MS = 200
const HOUR_MS = 3_600_000
const IN_MEMORY = { conversations: 12, idleMs: 30 * 60_000 }

export interface WatchOptions extends Surroundings {
  places: readonly Place[]
  /** The store's SQLite file. With it, the store is asked for changes only after a write. */
  storeFile?: string
}

function writtenAt(file: string): number {
  try {
    return statSync(file).mtimeMs
  } catch {
    return 0
  }
}

/** Follows the transcripts in some places, and keeps their live documents current. */
export class Watcher {
  readonly #since = Date.now() - RECENT_HOURS * HOUR_MS
  readonly #followed = new Map<string, Followed>()
  readonly #discovery: Discovery
  readonly #problems: Problems
  #latest: { conversation: Followed; activeAt: number } | undefined
  #storeStamp: string | undefined
  #storeRetryAt = 0

  constructor(private readonly options: WatchOptions) {
    this.#problems = new Problems(options.tell)
    const ownFolders = [dataFolder(), sessionsFolder(resolve(options.out ?? dataFolder()))]
    this.#discovery = new Discovery(options.places, this.#since, ownFolders, (error) => this.#problems.note(error))
  }

  /** How many conversations are held in memory. */
  get held(): number {
    return this.#inMemory().length
  }

  async run(signal: AbortSignal): Promise<void> {
    let retainedAt = Date.now()
    while (!signal.aborted) {
      await this.step(signal)
      if (Date.now() - retainedAt > HOUR_MS) {
        retainedAt = Date.now()
        await applyRetention(this.options.store).catch((error) => this.#problems.note(error))
      }
      await sleep(STEP_MS)
    }
    this.close()
    await Promise.all([...this.#followed.values()].map((conversation) => conversation.stopObserver()))
  }

  /** Takes in all that has changed. The last written goes first, since someone is likely to be looking at it. */
  async step(signal?: AbortSignal): Promise<void> {
    const changed = new Set(this.#discovery.changedFiles())
    const due = new Set([...changed, ...this.#problems.retries()])
    const files = [...due].map((file) => ({ file, time: writtenAt(file) })).sort((a, b) => b.time - a.time)
    for (const { file } of files) {
      try {
        await this.#update(file, signal)
        this.#problems.succeed(file)
      } catch (error) {
        if (signal?.aborted) return
        this.#problems.fail(file, error, !changed.has(file))
      }
    }
    await this.#publishRevised()
    this.#releaseIdle()
  }

  close(): void {
    this.#discovery.close()
  }

  async #update(file: string, signal?: AbortSignal): Promise<void> {
    for (const { source, activeAt, open } of transcriptsIn(file, this.#since).reverse()) {
      signal?.throwIfAborted()
      const conversation = this.#followed.get(source) ?? new Followed(open, this.options)
      this.#followed.set(source, conversation)
      const isActive = await conversation.ingest(signal)
      if (isActive && activeAt >= (this.#latest?.activeAt ?? 0)) this.#latest = { conversation, activeAt }
      await this.#publish(conversation)
      this.#releaseIdle()
    }
  }

  #publish(conversation: Followed): Promise<void> {
    return conversation.publish(this.#latest?.conversation === conversation)
  }

  /** Another process may have added a control, or forgotten something. */
  async #publishRevised(): Promise<void> {
    const { storeFile } = this.options
    if (Date.now() < this.#storeRetryAt) return
    try {
      const stamp = storeFile && databaseStamp(storeFile)
      if (stamp && stamp === this.#storeStamp) return
      for (const conversation of this.#followed.values()) await this.#publish(conversation)
      this.#storeStamp = stamp
    } catch (error) {
      this.#problems.note(error)
      this.#storeRetryAt = Date.now() + RETRY_MS
    }
  }

  #inMemory(): Followed[] {
    return [...this.#followed.values()].filter(({ usedAt }) => usedAt !== undefined)
  }

  #releaseIdle(): void {
    const held = this.#inMemory().sort((a, b) => (b.usedAt ?? 0) - (a.usedAt ?? 0))
    for (const [index, conversation] of held.entries()) {
      const isIdle = Date.now() - (conversation.usedAt ?? 0) > IN_MEMORY.idleMs
      const isSurplus = index >= IN_MEMORY.conversations && conversation !== this.#latest?.conversation
      if (isIdle || isSurplus || conversation.status === 'subagent') conversation.release()
    }
  }
}
