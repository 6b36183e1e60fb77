import type { Fold } from '../../core/ledger/fold.js'
import type { Listed } from '../../store/channels.js'
import type { Store } from '../../store/store.js'
import { NotFoundError } from '../channels/errors.js'
import { LiveFold } from '../ingest/live-fold.js'
import { atOneRevision } from '../stored.js'
import { type RecordSize, sizeOf } from './growth.js'

export interface Followed {
  listed: Listed
  /** A deleted conversation's id can be used again, and its revisions then start anew. This tells them apart too. */
  revision: string
  fold: Fold
  sizes: readonly RecordSize[]
}

interface Kept {
  live: LiveFold
  sizes: RecordSize[]
  revision?: string
  last: Promise<unknown>
  expiry?: NodeJS.Timeout
}

const MOST_KEPT = 8
const KEPT_MS = 120_000

/** The conversations that are on someone's screen. Looking at one again costs what is new in it. */
export class FollowedConversations {
  readonly #kept = new Map<string, Kept>()

  constructor(private readonly store: Store) {}

  /** The fold does not change while `read` runs. */
  with<Result>(id: string, read: (followed: Followed) => Promise<Result>): Promise<Result> {
    const kept = this.#touch(id)
    const result = kept.last.then(() =>
      atOneRevision(this.store, id, async (revision) => read(await this.#catchUp(kept, id, revision))),
    )
    kept.last = result.catch(() => {})
    return result
  }

  async #catchUp(kept: Kept, id: string, count: number): Promise<Followed> {
    const listed = await this.store.listed(id)
    if (!listed) {
      this.#drop(id)
      throw new NotFoundError('There is no such conversation.')
    }
    const revision = `${listed.createdAt} ${listed.format} ${count}`
    if (revision !== kept.revision) Object.assign(kept, { revision, sizes: [], live: new LiveFold(this.store, id) })
    const { live, sizes } = kept
    for (const record of await this.store.read(id, sizes.length, Math.max(0, listed.length - sizes.length)))
      sizes.push(sizeOf(record, listed.format))
    await live.catchUp()
    return { listed, revision, fold: live.fold, sizes }
  }

  #touch(id: string): Kept {
    const kept = this.#kept.get(id) ?? { live: new LiveFold(this.store, id), sizes: [], last: Promise.resolve() }
    this.#drop(id)
    this.#kept.set(id, kept)
    kept.expiry = setTimeout(() => this.#drop(id), KEPT_MS).unref()
    const [oldest] = this.#kept.keys()
    if (oldest !== undefined && this.#kept.size > MOST_KEPT) this.#drop(oldest)
    return kept
  }

  #drop(id: string): void {
    clearTimeout(this.#kept.get(id)?.expiry)
    this.#kept.delete(id)
  }
}
