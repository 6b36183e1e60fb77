import type { Fold } from '../ledger/fold.js'
import { requestText } from '../ledger/moment.js'
import { topicOf } from '../signals/threads/topic.js'
import { turnsOf } from '../signals/threads/turns.js'
import { covers } from '../signals/threads.js'
import { excerpt } from '../text/excerpt.js'
import { contextOf, gistOf } from './focus.js'
import { liveStateOf } from './live-state.js'
import type { LiveItem, LiveMeta, LiveState } from './state-types.js'

/** A request and how it came out. */
export interface Exchange {
  ref: number
  time?: string
  asked: string
  /** It was asked on an earlier day, and the work on it went on. */
  carriedOver: boolean
  outcome?: string
  filesChanged: number
  /** How much work it took. */
  steps: number
}

/** What happened in one conversation on one day. */
export interface ConversationDay extends Pick<LiveState, 'id' | 'title' | 'folder' | 'deliveries' | 'threads'> {
  exchanges: Exchange[]
  decisions: LiveItem[]
  insights: LiveItem[]
  open: LiveItem[]
  trustErrors: LiveState['trust']['errors']
}

/** `fold` ends where the day does, and the day starts at `firstRef`. */
export function conversationDay(fold: Fold, firstRef: number, meta: LiveMeta): ConversationDay {
  const state = liveStateOf(fold, meta)
  const ofTheDay = ({ refs }: { refs: number[] }) => (refs.at(-1) ?? 0) >= firstRef
  const turns = turnsOf(fold)
  const exchanges = turns.flatMap(({ request, moments, reply, files, steps }, index): Exchange | [] => {
    const isSmallTalk = steps === 0 && topicOf(request).words.size === 0
    if ((moments.at(-1) ?? request).ref < firstRef || isSmallTalk) return []
    const context = contextOf(request, turns[index - 1], fold)
    const question = context ? `${excerpt(context, 110)} → ` : ''
    return {
      ref: request.ref,
      time: fold.times.get(request.ref),
      asked: question + excerpt(requestText(request), 160),
      carriedOver: request.ref < firstRef,
      outcome: reply && !fold.steering.disputed.has(reply.ref) ? gistOf(reply, fold) : undefined,
      filesChanged: files.size,
      steps,
    }
  })
  return {
    id: state.id,
    title: state.title,
    folder: state.folder,
    exchanges,
    deliveries: state.deliveries.filter(({ ref }) => ref >= firstRef),
    threads: state.threads.filter((thread) => exchanges.some(({ ref }) => covers(thread, ref))),
    decisions: state.decisions.items.filter(ofTheDay),
    insights: state.insights.items.filter(ofTheDay),
    open: state.goals.items.filter(({ idleTurns }) => idleTurns === undefined),
    trustErrors: state.trust.errors.filter(ofTheDay),
  }
}
