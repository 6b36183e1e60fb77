import type { Logger } from 'pino'
import type { Eraser } from '../service/channels/eraser.js'
import type { Caller } from '../service/channels/keys.js'
import type { ChannelObserver } from '../service/channels/observing.js'
import type { Listed } from '../store/channels.js'
import type { Store } from '../store/store.js'
import type { EventHub } from './event-hub.js'
import type { Folding } from './folding/tasks.js'
import type { Metrics } from './metrics.js'

export interface ServiceOptions {
  /** The data folder. */
  home: string
  /** The address to listen on. */
  host: string
  /** The names by which it may be reached, beside loopback's. */
  allowedHosts: readonly string[]
  /** A token that the operator chose. */
  adminToken?: string
  /** The window of a channel that names neither one nor a model. */
  channelWindow: number
  maxBodyBytes: number
  /** For each tenant, on each node. */
  requestsPerMinute: number
}

/** What the routes work with. */
export interface Service extends ServiceOptions {
  store: Store
  folding: Folding
  log: Logger
  metrics: Metrics
  events: EventHub
  eraser: Eraser
  observer: ChannelObserver
}

export interface Env {
  Variables: {
    caller: Caller
    /** The conversation that the path names, once the caller's right to it is settled. */
    target: Listed
  }
}
