import { setImmediate as letOthersRun, setTimeout as sleep } from 'node:timers/promises'
import type { Store } from '../../store/store.js'
import { dueQuery, type Outcome } from './due.js'

export interface ScannerOptions {
  intervalMs: number
  /** How many channels this node compacts at a time. */
  concurrency: number
  compactIfDue(conversation: string): Promise<Outcome>
  tell(event: ScanEvent): void
}

export type ScanEvent =
  | { kind: 'tick'; isEnabled: boolean; due: number; ms: number }
  | { kind: 'job'; conversation: string; outcome: Outcome; ms: number }
  | { kind: 'problem'; error: unknown }

export interface Scanner {
  /** Takes no more work, and waits for what is running. */
  stop(): Promise<void>
}

/** How soon an idle worker sees what another node has queued. */
const POLL_MS = 1000

/** The first tick is at once, so that restarts cannot put compaction off for ever. */
export async function startScanner(
  store: Store,
  { intervalMs, concurrency, compactIfDue, tell }: ScannerOptions,
): Promise<Scanner> {
  const queue = await store.openQueue()
  const stopping = new AbortController()
  let waking = new AbortController()
  const pause = (ms: number, signal: AbortSignal) => sleep(ms, undefined, { signal }).catch(() => {})

  async function tick(): Promise<void> {
    const start = performance.now()
    const query = await dueQuery(store)
    const due = query ? await store.dueChannels(query) : []
    tell({ kind: 'tick', isEnabled: query !== undefined, due: due.length, ms: performance.now() - start })
    await queue.add(due)
    waking.abort()
    waking = new AbortController()
  }

  /** Returns whether there was a job. */
  async function work(): Promise<boolean> {
    const job = await queue.take()
    if (!job) return false
    const start = performance.now()
    try {
      const outcome = await compactIfDue(job.conversation)
      tell({ kind: 'job', conversation: job.conversation, outcome, ms: performance.now() - start })
    } finally {
      await job.finish()
    }
    return true
  }

  const report = (error: unknown) => void tell({ kind: 'problem', error })

  async function ticker(): Promise<void> {
    while (!stopping.signal.aborted) await Promise.all([tick().catch(report), pause(intervalMs, stopping.signal)])
  }

  async function worker(): Promise<void> {
    while (!stopping.signal.aborted) {
      const { signal } = waking
      // SQLite answers without leaving the event loop, so requests would wait for the last job.
      await ((await work().catch(report)) ? letOthersRun() : pause(POLL_MS, signal))
    }
  }

  const running = Promise.all([ticker(), ...Array.from({ length: concurrency }, worker)])
  return {
    async stop() {
      stopping.abort()
      waking.abort()
      await running
      await queue.close()
    },
  }
}
