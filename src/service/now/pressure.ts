import { startsContext } from '../../core/conversation/entry.js'
import { figure, plural } from '../../core/text/clip.js'
import type { Store } from '../../store/store.js'
import { parseCursor } from '../ingest/cursor.js'
import { modelWindow } from '../model-window.js'
import { NOW_DEFAULTS } from '../now-settings.js'
import type { UserSettings } from '../settings.js'
import { loadConversation } from '../stored.js'

/** What a running host knows better than its transcript. */
export interface HostUsage {
  contextTokens?: number
  window?: number
  /** What is said now is shown only with the user's next message, which therefore cannot be an answer to it. */
  isShownLate?: boolean
}

export interface Pressure {
  /** Of the window. */
  share: number
  threshold: number
  tokens: number
  window: number
  /** Neither the settings, the host nor the catalogue of models gives the window. */
  isWindowAssumed: boolean
  /** Given where the host has no token count: what `tokens` was estimated from. */
  proxySignals?: { messages: number; toolCalls: number }
}

const ASSUMED_WINDOW = 200_000

export async function pressureOf(store: Store, id: string, host: HostUsage, settings: UserSettings): Promise<Pressure> {
  const cursor = parseCursor(await store.cursor(id))
  const counted = host.contextTokens || cursor.contextTokens
  const { tokens, ...proxy } = counted ? { tokens: counted } : await estimate(store, id)
  const known = settings.window || host.window || cursor.window || (cursor.model && (await modelWindow(cursor.model)))
  const window = known || ASSUMED_WINDOW
  const threshold = settings.pressureThreshold ?? NOW_DEFAULTS.pressureThreshold
  return { share: tokens / window, threshold, tokens, window, isWindowAssumed: !known, ...proxy }
}

/** From the text that the model has been sent since the last compaction, the host's or ours. */
async function estimate(store: Store, id: string): Promise<Pick<Pressure, 'tokens' | 'proxySignals'>> {
  const { entries, messages, dialect } = (await loadConversation(store, id)).conversation
  const ours = (await store.compactions(id)).find(({ state }) => state === 'in-use')
  const afterOurs = ours ? entries.findLastIndex(({ ref }) => ref !== undefined && ref <= ours.lastRef) + 1 : 0
  const start = Math.max(afterOurs, entries.findLastIndex(startsContext))
  const since = entries.slice(start)
  const sent = messages.slice(since[0]?.message ?? messages.length)
  const briefing = ours && start === afterOurs ? ours.receipt.tokensAfter : 0
  return {
    tokens: sent.reduce((sum: number, message) => sum + dialect.tokens(message), briefing),
    proxySignals: { messages: sent.length, toolCalls: since.filter(({ kind }) => kind === 'call').length },
  }
}

/** Rounded down, so that what is under the threshold never reads as at it. */
export const percent = (share: number): string => `${Math.floor(share * 100 + 1e-9)}%`

export function describePressure({ share, tokens, window, isWindowAssumed, proxySignals }: Pressure): string {
  const size = `${figure(tokens)} of ${isWindowAssumed ? 'an assumed ' : ''}${figure(window)} tokens`
  if (!proxySignals) return `The window is ${percent(share)} full (${size}).`
  const { messages, toolCalls } = proxySignals
  const signals = `the text of ${plural(messages, 'message')} with ${plural(toolCalls, 'tool call')}`
  return `The host gives no token count. By proxy signals (${signals}), the window is about ${percent(share)} full (${size}).`
}
