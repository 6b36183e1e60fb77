import { setImmediate as letOthersRun } from 'node:timers/promises'
import type { ConversationInfo, LogRecord, Store } from '../../store/store.js'
import { type Cursor, parseCursor } from './cursor.js'

const BATCH_RECORDS = 500

/** A conversation's live path as this process last saw it, so that an append need not read it again. */
export class StoredPath {
  private constructor(
    private readonly store: Store,
    public info: ConversationInfo,
    private revision: number,
    public cursor: Cursor,
    readonly digests: string[],
  ) {}

  static async load(store: Store, info: ConversationInfo, earlier?: StoredPath): Promise<StoredPath> {
    const revision = await store.revision(info.id)
    const digests = await store.digests(info.id)
    const saved = await store.cursor(info.id)
    // Forgetting an entry clears the cursor.
    const cursor = saved === undefined && earlier?.info.id === info.id ? earlier.cursor : parseCursor(saved)
    return new StoredPath(store, info, revision, cursor, digests)
  }

  async isCurrent(): Promise<boolean> {
    const info = await this.store.find(this.info.id)
    return info?.length === this.digests.length && (await this.store.revision(info.id)) === this.revision
  }

  /** Appends after the first `keep` records. False where another writer got there first. */
  async write(
    keep: number,
    records: readonly LogRecord[],
    digests: readonly string[],
    cursor: Cursor,
    signal?: AbortSignal,
  ): Promise<boolean> {
    let start = 0
    do {
      // SQLite answers without leaving the event loop, so a signal to stop would wait for the last batch.
      if (start > 0) await letOthersRun()
      signal?.throwIfAborted()
      const end = start + BATCH_RECORDS
      const isBranch = keep + start < this.digests.length
      // Without its stamp, a transcript that was stored only in part is read again after a crash.
      const saved = end < records.length ? { ...cursor, stamp: undefined } : cursor
      const options = {
        ifLength: this.digests.length,
        keep: isBranch ? keep : undefined,
        cursor: JSON.stringify(saved),
      }
      const info = await this.store.append(this.info.id, records.slice(start, end), options)
      if (!info) return false
      if (isBranch) this.revision = await this.store.revision(info.id)
      this.digests.splice(keep + start, this.digests.length, ...digests.slice(start, end))
      this.info = info
      this.cursor = saved
      start = end
    } while (start < records.length)
    return true
  }
}
