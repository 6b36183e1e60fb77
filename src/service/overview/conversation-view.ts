import { type LiveState, liveStateOf } from '../../core/live/live-state.js'
import type { Listed } from '../../store/channels.js'
import type { CompactionRecord, Store } from '../../store/store.js'
import { usualBudget } from '../channels/compact.js'
import { readServiceSettings } from '../channels/settings.js'
import { digestOfControls } from '../controls-digest.js'
import type { UserSettings } from '../settings.js'
import type { Followed } from './followed.js'
import { type GrowthPoint, growthOf } from './growth.js'
import { type ShownItem, shownItems } from './items.js'
import { type ConversationRow, rowOf } from './rows.js'

/** All that the dashboard shows of a conversation, but for its log. All text is redacted. */
export interface ConversationView {
  row: ConversationRow
  /** While it stays the same, the log only grows. */
  revision: string
  state: Pick<LiveState, 'lastRef' | 'confidence' | 'flags' | 'focus' | 'threads' | 'wells' | 'trust' | 'observer'>
  items: ShownItem[]
  omittedItems: number
  growth: GrowthPoint[]
  /** Those on the live path, oldest first. */
  summaries: CompactionRecord[]
  /** The human has used a control since the summary in use was written. */
  isSummaryOutdated: boolean
}

export async function conversationView(
  store: Store,
  followed: Followed,
  settings: UserSettings,
): Promise<ConversationView> {
  const { listed, revision, fold, sizes } = followed
  const { id } = listed
  const summaries = (await store.compactions(id)).filter(
    ({ state, length }) => state !== 'off-path' && length <= sizes.length,
  )
  const row = await rowOf(store, listed, settings)
  const growth = growthOf(sizes, summaries, row.contextTokens)
  row.contextTokens ??= growth.at(-1)?.tokens ?? 0
  const { lastRef, confidence, flags, focus, threads, wells, trust, observer } = liveStateOf(fold, {
    id,
    contextTokens: row.contextTokens,
    window: row.window,
    ...(await settingsFor(store, listed, settings)),
  })
  const controls = await store.controls(id)
  const { items, omitted } = shownItems(fold, controls)
  const inUse = summaries.find(({ state }) => state === 'in-use')
  const isSummaryOutdated = inUse !== undefined && inUse.receipt.controlsDigest !== digestOfControls(controls)
  const state = { lastRef, confidence, flags, focus, threads, wells, trust, observer }
  return { row, revision, state, items, omittedItems: omitted, growth, summaries, isSummaryOutdated }
}

/** The data folder's settings are about its user's own work, and bind no tenant. */
async function settingsFor(store: Store, { channel }: Listed, { budget, requiredChecks }: UserSettings) {
  if (!channel) return { budget, requiredChecks }
  return { budget: usualBudget(channel, (await readServiceSettings(store)).auto_compaction_threshold) }
}
