import type { Receipt } from '../../core/compaction/receipt.js'
import { archivedInWords } from '../../core/compaction/receipt-words.js'
import type { DueQuery } from '../../store/channels.js'
import { isOutage } from '../../store/outage.js'
import type { Store } from '../../store/store.js'
import { compactNow } from '../channels/compact.js'
import { readServiceSettings } from '../channels/settings.js'

const MINUTE_MS = 60_000
const FIRST_BACK_OFF_MS = 5 * MINUTE_MS
const LONGEST_BACK_OFF_MS = 360 * MINUTE_MS
/** The next read of the context makes the summary, so the scanner need hardly come back. */
const DEFERRED_MS = 60 * MINUTE_MS

const timeIn = (ms: number) => new Date(Date.now() + ms).toISOString()

/** A refusal is told in tokens, since its reason may quote the conversation. */
type Cause = { error: unknown } | { budget: number; mustStay?: NonNullable<Receipt['refusal']>['space'] }

export type Outcome =
  | { status: 'compacted'; tokensBefore: number; tokensAfter: number; archived?: string }
  /** No longer due: the switch is off, or another node was first. */
  | { status: 'skipped' }
  /** A tool call has no result yet. */
  | { status: 'deferred' }
  | ({ status: 'refused' | 'failed'; failures: number; retryAt: string } & Cause)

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

async function isDue(store: Store, id: string): Promise<boolean> {
  const query = await dueQuery(store)
  return query !== undefined && store.isDue(id, query)
}

/** It throws only where the database is down, which is no fault of the channel's. */
export async function compactIfDue(store: Store, id: string): Promise<Outcome> {
  try {
    const plan = await compactNow(store, id, { trigger: 'auto', isWanted: () => isDue(store, id) })
    if (!plan) return { status: 'skipped' }
    if (plan.isTooEarly) return await defer(store, id)
    if (plan.status !== 'compacted')
      return await backOff(store, id, { budget: plan.receipt.budget, mustStay: plan.receipt.refusal?.space })
    const { tokensBefore, tokensAfter, archived } = plan.receipt
    return { status: 'compacted', tokensBefore, tokensAfter, archived: archived && archivedInWords(archived) }
  } catch (error) {
    if (isOutage(error)) throw error
    return backOff(store, id, { error })
  }
}

/** The context may have been read meanwhile, which made the summary. Its cooldown is then the only wait. */
const defer = (store: Store, id: string): Promise<Outcome> =>
  store.atomically(async (held) => {
    if ((await held.hold(id)) && (await held.channel(id))?.owed) await held.backOff(id, 0, timeIn(DEFERRED_MS))
    return { status: 'deferred' }
  })

/** Where two workers failed on a channel at once, that counts once. */
const backOff = (store: Store, id: string, cause: Cause): Promise<Outcome> =>
  store.atomically(async (held) => {
    const channel = (await held.hold(id)) && (await isDue(held, id)) && (await held.channel(id))
    if (!channel) return { status: 'skipped' }
    const failures = channel.failures + 1
    const retryAt = timeIn(Math.min(LONGEST_BACK_OFF_MS, FIRST_BACK_OFF_MS * 2 ** channel.failures))
    await held.backOff(id, failures, retryAt)
    return { status: 'error' in cause ? 'failed' : 'refused', failures, retryAt, ...cause }
  })
