import type { Receipt } from '../../core/compaction/receipt.js'
import type { Ledger } from '../../core/ledger/ledger.js'
import type { Reason } from './cut-path.js'
import type { UnknownWindowError } from './policy.js'
import type { Savings } from './savings.js'

export interface CompactionEvent {
  /** On `refused`, the request goes on without a new cut, and `receipt.refusal` says why. */
  status: 'compacted' | 'refused'
  reason: Reason
  /** Of the whole request, with its system text and tools. */
  tokensBefore: number
  tokensAfter: number
  receipt: Receipt
  ledger: Ledger
}

export interface Report {
  /** The conversation's id in the store, where there is one. */
  conversationId?: string
  /** By this request. */
  saved: Savings
  /** By the conversation's requests that this process has seen. */
  total: Savings
}

/** A stored conversation, up to the message with this key. */
export interface StoredHistory {
  id: string
  key: string
}

/** One request to a provider. */
export interface Call {
  /** What to send. It is the request's own list where no cut applies. */
  messages: readonly unknown[]
  /** The expected input tokens, with system text and tools. */
  tokens: number
  /** How many more the whole history would take. */
  tokensSaved: number
  /** Present where this call compacted, or tried to. */
  compaction?: CompactionEvent
  /** Present where the trigger cannot work. The call is still good to send, and `recover` still cures an overflow. */
  unknownWindow?: UnknownWindowError
  /** The call to send in its place, where a compaction cures the provider's error. A second try gives no third. */
  recover: (error: unknown) => Promise<Call | undefined>
  /** Stores the request's messages ahead of `finish`, where there is a store, and returns where to recall them from. */
  save: () => Promise<StoredHistory | undefined>
  /**
   * Call it once the reply has ended, with its usage object if it had one. This is when new messages are stored.
   * It does not keep the request in memory.
   */
  finish: (usage?: unknown) => Promise<Report>
}
