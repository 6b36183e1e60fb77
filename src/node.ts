export { type MiddlewareStore, openStore, type StoreOptions } from './adapters/open-store.js'
export type { HumanControl as Control } from './core/conversation/control.js'
export { InputError } from './core/input-error.js'
export type { Correction } from './core/ledger/correction.js'
export type { Item } from './core/ledger/items.js'
export type {
  ModelChoice,
  ModelReply,
  ModelRequest,
  ObserverModel,
  ObserverOptions,
  ObserverStatus,
  Observing,
} from './service/observer/index.js'
export type { Answer } from './service/query.js'
export type { RecalledPart, RecallPage } from './service/recall.js'
export type { PageOptions } from './service/recall-page.js'
export type { SearchHit, SearchPage } from './service/recall-search.js'
export type { Resumed, ResumeOptions } from './service/resume.js'
export type { Lens, Review, Verdict } from './service/review.js'
export type { Redirect } from './service/steer.js'
export type { StoredCompactOptions } from './service/stored-compact.js'
export { type ConversationOptions, openConversation, type StoredConversation } from './service/stored-conversation.js'
export type { CompactionRecord, ConversationInfo } from './store/store.js'
export { StoreError } from './store/store-error.js'
