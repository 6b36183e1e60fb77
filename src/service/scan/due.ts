import type { DueQuery } from '../../store/channels.js'
import { isOutage } from '../../store/outage.js'
import type { Store } from '../../store/store.js'
import { compactNow } from '../channels/compact.js'
import { readServiceSettings } from '../channels/settings.js'

const MINUTE_MS = 60_000
const FIRST_BACK_OFF_MS = 5 * MINUTE_MS
const LONGEST_BACK_OFF_MS = 360 * MINUTE_MS

export type Outcome =
  | { status: 'compacted'; tokensBefore: number; tokensAfter: number; archived: number }
  /** No longer due: the switch is off, or another node was first. */
  | { status: 'skipped' }
  /** A tool call has no result yet. */
  | { status: 'deferred' }
  | { status: 'refused' | 'failed'; failures: number; retryAt: string; error?: unknown }

/** By the settings as they are now. Undefined while automatic compaction is off. */
export async function dueQuery(store: Store, now = Date.now()): Promise<DueQuery | undefined> {
  const settings = await readServiceSettings(store)
  if (!settings.auto_compaction_enabled) return undefined
  return {
    fill: settings.auto_compaction_threshold,
    cooledBy: new Date(now - settings.auto_compaction_cooldown_minutes * MINUTE_MS).toISOString(),
    now: new Date(now).toISOString(),
  }
}

/** It throws only where the database is down, which is no fault of the channel's. */
export async function compactIfDue(store: Store, id: string): Promise<Outcome> {
  async function isWanted(): Promise<boolean> {
    const query = await dueQuery(store)
    return query !== undefined && store.isDue(id, query)
  }
  try {
    const plan = await compactNow(store, id, { trigger: 'auto', isWanted })
    if (!plan) return { status: 'skipped' }
    if (plan.isTooEarly) {
      await store.backOff(id, 0, new Date(Date.now() + FIRST_BACK_OFF_MS).toISOString())
      return { status: 'deferred' }
    }
    if (plan.status !== 'compacted') return (await isWanted()) ? await backOff(store, id) : { status: 'skipped' }
    const { tokensBefore, tokensAfter, archived } = plan.receipt
    return { status: 'compacted', tokensBefore, tokensAfter, archived: archived?.refs.length ?? 0 }
  } catch (error) {
    if (isOutage(error)) throw error
    return backOff(store, id, error)
  }
}

async function backOff(store: Store, id: string, error?: unknown): Promise<Outcome> {
  const channel = await store.channel(id)
  if (!channel) return { status: 'skipped' }
  const wait = Math.min(LONGEST_BACK_OFF_MS, FIRST_BACK_OFF_MS * 2 ** channel.failures)
  const [failures, retryAt] = [channel.failures + 1, new Date(Date.now() + wait).toISOString()]
  await store.backOff(id, failures, retryAt)
  return { status: error === undefined ? 'refused' : 'failed', failures, retryAt, error }
}
