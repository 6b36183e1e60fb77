import type { ObserverCost } from '../ledger/observation.js'
import type { Confidence, Flag, SignalOptions, TrustError } from '../signals/signal-types.js'
import type { Thread } from '../signals/threads.js'
import type { GravityWell } from '../signals/wells.js'

/** Rises when a field is removed or changes its meaning. Keep schema/phoenix-state.schema.json in step. */
export const LIVE_STATE_VERSION = 1

export interface LiveMeta extends Partial<SignalOptions> {
  /** The conversation's. */
  id: string
  title?: string
  /** ISO time, for a log that has no times of its own. */
  updatedAt?: string
}

/** ISO, where the log has times. */
export type Timed<Item> = Item & { time?: string }

/** A ledger item or a finding. */
export interface LiveItem {
  /** What `threadkeep correct` takes. */
  id: string
  kind: string
  state?: string
  text: string
  reason?: string
  origin: 'human' | 'agent' | 'tool' | 'observer'
  refs: number[]
  time?: string
  /** For a goal that may be over unseen: the turns that have passed since anything touched it. */
  idleTurns?: number
}

/** The newest items in order of time, and how many older ones are left out. */
export interface Listing {
  items: LiveItem[]
  omitted: number
}

export interface LiveFocus {
  /** Whose move it is. */
  turn: 'agent' | 'human'
  /** The id of the thread that the last request is in. */
  thread?: string
  request?: LiveItem
  /** What a short request answers. */
  answers?: string
  /** The start of the agent's last words since the request. */
  agentSaid?: string
  lastCall?: string
  redirect?: { on?: string; not?: string }
}

/** The Phoenix state: all that the live document shows, as plain JSON. All text is redacted. */
export interface LiveState {
  version: typeof LIVE_STATE_VERSION
  id: string
  title?: string
  folder?: string
  branch?: string
  updated?: string
  lastRef: number
  confidence: Confidence
  flags: Flag[]
  focus: LiveFocus
  /** Active rules and pins. */
  rules: Listing
  /** Waiting approvals, open requests and todos, unfixed failures and running jobs, in that order. */
  goals: Listing
  wells: Timed<GravityWell>[]
  threads: Timed<Thread>[]
  insights: Listing
  decisions: Listing
  rejected: Listing
  trust: { distrust: number; errors: Timed<TrustError>[] }
  /** Commits and pull requests, which have no id in the ledger. */
  deliveries: Timed<{ kind: 'commit' | 'pull request'; text: string; state?: string; ref: number }>[]
  artifacts: Listing
  formulas: Listing
  corrections: Listing
  /** Where an observer has run. Its insights, decisions, paths not taken, formulas and corrections are in those lists. */
  observer?: {
    /** The last entry that it has read. */
    readTo: number
    /** As of its last reply. */
    cost?: ObserverCost
    /** Where the work stands, in its words. */
    account?: LiveItem
    /** Goals, promises, hypotheses, meanings, threads, and rules that are probably replaced (`lift`). */
    notes: Listing
  }
  seed: string
}
