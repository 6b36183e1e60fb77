import { isFields } from '../formats/json.js'
import type { CompactionEvent, Policy, Report } from '../service/keeper/index.js'
import { checkPolicy } from '../service/keeper/policy.js'
import type { Requirement } from '../service/options.js'
import type { MiddlewareStore } from './store.js'

export interface Naming {
  /** Your id for the conversation, which becomes its id in a store. Without one, it is known by its messages. */
  conversation?: string
  /** Whose conversation it is, such as a user's id. Nothing is shared between scopes. */
  scope?: string
}

export interface MiddlewareOptions extends Policy, Naming {
  /** From `openStore` of `threadkeep/node`. It adds recall, and cuts then survive a restart. */
  store?: MiddlewareStore
  /** Called for each compaction, before its request is sent. */
  onCompaction?: (event: CompactionEvent) => unknown
  /** Called after each reply, with the tokens and money that were saved. */
  onSavings?: (report: Report) => unknown
}

const name: Requirement = [
  (value) => typeof value === 'string' && /^[^\p{Cc}\p{Cs}]{1,200}$/u.test(value),
  'a text of 1 to 200 characters, without control characters',
]
const listener: Requirement = [(value) => typeof value === 'function', 'a function']

export const checkMiddlewareOptions = (options: MiddlewareOptions): void =>
  checkPolicy(options, {
    conversation: name,
    scope: name,
    store: [(value) => isFields(value) && 'cuts' in value, 'what `await openStore()` of threadkeep/node gives'],
    onCompaction: listener,
    onSavings: listener,
  })
