import type { Correction } from '../../core/ledger/correction.js'
import { itemsOf } from '../../core/ledger/items.js'
import { type CompactRequest, compactNow } from '../../service/channels/compact.js'
import { settleOwed } from '../../service/channels/context.js'
import { observeChannel } from '../../service/channels/observe-channel.js'
import { refreshDocuments } from '../../service/keep-current.js'
import { preview } from '../../service/overview/briefings.js'
import { conversationView } from '../../service/overview/conversation-view.js'
import { FollowedConversations } from '../../service/overview/followed.js'
import { logPage } from '../../service/overview/log-page.js'
import { query } from '../../service/query.js'
import { type ResumeOptions, resume } from '../../service/resume.js'
import { compactIfDue } from '../../service/scan/due.js'
import { readSettings } from '../../service/settings.js'
import { correct, loadFold, pin } from '../../service/steer.js'
import type { StoredPlan } from '../../service/stored-plan.js'
import type { Store } from '../../store/store.js'

export type Folding = ReturnType<typeof foldingTasks>

/** All the service's work that folds a whole history. Arguments and results are plain data, so it can run on a thread. */
export function foldingTasks(store: Store, home: string) {
  const followed = new FollowedConversations(store)
  const observing = new AbortController()
  return {
    async compact(id: string, options: Pick<CompactRequest, 'budget' | 'focus'>) {
      const { status, receipt, number } = (await compactNow(store, id, {
        ...options,
        trigger: 'manual',
        home,
      })) as StoredPlan
      return { status, receipt, number }
    },
    compactIfDue: (id: string) => compactIfDue(store, id),
    settleOwed: (id: string) => settleOwed(store, id),
    ledger: async (id: string) => itemsOf((await loadFold(store, id)).fold),
    query: (id: string, question: string) => query(store, id, question),
    correct: (id: string, correction: Correction) => correct(store, id, correction),
    pin: (id: string, what: string | number) => pin(store, id, what),
    briefing: (id: string, options: ResumeOptions, thread?: string) => resume(store, id, options, thread),
    refreshDocuments: (id: string) => refreshDocuments(store, id, home),
    view: (id: string) => followed.with(id, (each) => conversationView(store, each, readSettings(home))),
    log: (id: string, from: number, count: number) =>
      followed.with(id, ({ fold }) => logPage(store, id, fold, from, count)),
    preview: (id: string) => preview(store, id, home),
    observe: (id: string) => observeChannel(store, id, home, observing.signal),
    /** Gives up the requests that are out. */
    stopObserving: async () => observing.abort(),
  }
}
