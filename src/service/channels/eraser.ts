import type { Store } from '../../store/store.js'
import { StoreError } from '../../store/store-error.js'
import { removeLiveDocuments } from '../document-files.js'

const SCRUB_DELAY_MS = 60 * 60_000

export interface Eraser {
  conversation(id: string): Promise<void>
  /** Returns the references that went. */
  entry(id: string, ref: number): Promise<number[]>
  /** Scrubs now, if that is outstanding. */
  finish(): Promise<void>
}

/**
 * Forgets at once, but rewrites the database's files only once in a while: that costs what the whole store costs, and
 * one tenant's deletions must not stall the others.
 */
export function createEraser(store: Store, home: string, onProblem: (error: unknown) => void): Eraser {
  let timer: NodeJS.Timeout | undefined
  let scrubbing = Promise.resolve()

  function finish(): Promise<void> {
    if (timer) scrubbing = scrubbing.then(store.scrub).catch(onProblem)
    clearTimeout(timer)
    timer = undefined
    return scrubbing
  }

  async function cleanUp(ids: readonly string[]): Promise<void> {
    timer ??= setTimeout(finish, SCRUB_DELAY_MS).unref()
    const left = await removeLiveDocuments(ids, home)
    if (left.length > 0) onProblem(new StoreError(`Documents that quote forgotten text remain in: ${left.join(', ')}.`))
  }

  return {
    finish,
    async conversation(id) {
      const ids = [id, ...(await store.forksOf(id))]
      for (const each of ids) await store.forget(each)
      await cleanUp(ids)
    },
    async entry(id, ref) {
      const { refs, conversations } = await store.atomically(async (held) => {
        await held.hold(id)
        const summary = await held.compactionInUse(id)
        const erased = await held.forgetEntry(id, ref)
        // Without its summary, a channel's context could be many windows long.
        if (summary && summary.number !== (await held.compactionInUse(id))?.number) await held.setOwed(id, 'manual')
        return erased
      })
      await cleanUp(conversations)
      return refs
    },
  }
}
