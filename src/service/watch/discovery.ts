import { type FSWatcher, readdirSync, type Stats, statSync, watch } from 'node:fs'
import { basename, join } from 'node:path'
import { fileStamp } from '../ingest/feed.js'
import { isDatabase } from '../ingest/opencode-database.js'
import { SKIPPED_FOLDERS } from '../transcript-files.js'
import { databaseStamp } from './database-stamp.js'
import type { Place } from './places.js'

/** Scans catch what events miss, and stand in for them where the system has no watches left. */
const SCAN_MS = { withEvents: 60_000, withoutEvents: 2000 }

/**
 * Finds the transcripts that have changed. It watches folders, not files: a watch for each file, as chokidar sets,
 * would run out of descriptors on years of history.
 */
export class Discovery {
  readonly #folders = new Map<string, { ino: number; watcher?: FSWatcher }>()
  readonly #stamps = new Map<string, string>()
  readonly #touched = new Map<string, Place>()
  /** Databases change through files beside them, so they are polled. */
  readonly #databases = new Set<string>()
  #scannedAt = 0

  /** In a folder, files that were last written before `since` are passed over until they change. */
  constructor(
    private readonly places: readonly Place[],
    private readonly since: number,
    private readonly ownFolders: readonly string[],
    private readonly onProblem: (error: unknown) => void,
  ) {}

  changedFiles(): string[] {
    const hasEvents = [...this.#folders.values()].every(({ watcher }) => watcher)
    const isScanDue = Date.now() - this.#scannedAt > SCAN_MS[hasEvents ? 'withEvents' : 'withoutEvents']
    if (isScanDue) this.#scannedAt = Date.now()
    const files = new Set(this.#databases)
    for (const place of this.places) this.#visit(place, files, 'named', isScanDue)
    for (const place of this.#touched.values()) this.#visit(place, files, 'touched', false)
    this.#touched.clear()
    return [...files].filter((file) => this.#attempt(() => this.#hasChanged(file)))
  }

  close(): void {
    for (const { watcher } of this.#folders.values()) watcher?.close()
  }

  #hasChanged(file: string): boolean {
    if (isDatabase(file)) this.#databases.add(file)
    const [before, stamp] = [this.#stamps.get(file), isDatabase(file) ? databaseStamp(file) : fileStamp(file)]
    this.#stamps.set(file, stamp)
    return stamp !== before
  }

  #visit(place: Place, files: Set<string>, how: 'named' | 'touched' | 'scanned', isScanDue: boolean): void {
    const { path, depth, names } = place
    const stats = this.#attempt(() => statSync(path, { throwIfNoEntry: false }))
    // A folder that is made again needs a new watch, and may have its old inode number.
    if (!stats || how === 'touched') this.#unwatch(path)
    if (!stats?.isDirectory()) {
      const isRecent = how === 'touched' || isDatabase(path) || (stats?.mtimeMs ?? 0) >= this.since
      if (stats && (how === 'named' || (isRecent && names.test(basename(path))))) files.add(path)
      return
    }
    const isSkipped = SKIPPED_FOLDERS.has(basename(path)) || this.ownFolders.includes(path)
    if (depth < 0 || (isSkipped && how !== 'named')) return
    if (!this.#watch(place, stats) && !isScanDue) return
    for (const name of this.#attempt(() => readdirSync(path)) ?? [])
      this.#visit({ path: join(path, name), depth: depth - 1, names }, files, 'scanned', true)
  }

  /** False for a folder that is watched already. */
  #watch({ path, depth, names }: Place, { ino }: Stats): boolean {
    if (this.#folders.get(path)?.ino === ino) return false
    this.#unwatch(path)
    const watcher = this.#attempt(() =>
      watch(path, (_, name) => {
        // The folder's own removal is reported under its own name.
        if (!name || name === basename(path)) this.#unwatch(path)
        if (name) this.#touched.set(join(path, name), { path: join(path, name), depth: depth - 1, names })
      }).on('error', () => this.#unwatch(path)),
    )
    this.#folders.set(path, { ino, watcher })
    return true
  }

  #unwatch(path: string): void {
    this.#folders.get(path)?.watcher?.close()
    this.#folders.delete(path)
  }

  #attempt<Result>(action: () => Result): Result | undefined {
    try {
      return action()
    } catch (error) {
      this.onProblem(error)
      return undefined
    }
  }
}
