import { DEFAULT_ROOM } from '../briefing/draft.js'
import { findingItems } from '../ledger/findings.js'
import type { Fold } from '../ledger/fold.js'
import { ledgerOf } from '../ledger/ledger.js'
import { noteItems } from '../ledger/observed-items.js'
import { signalsOf } from '../signals/signals.js'
import { turnsOf } from '../signals/threads/turns.js'
import { threadsOf } from '../signals/threads.js'
import { wellsOf } from '../signals/wells.js'
import { excerpt } from '../text/excerpt.js'
import type { Fact } from '../work/facts.js'
import { isScratch } from '../work/files.js'
import { focusOf } from './focus.js'
import { goalsOf } from './goals.js'
import { seedOf } from './seed.js'
import { LIVE_STATE_VERSION, type Listing, type LiveItem, type LiveMeta, type LiveState } from './state-types.js'

export type { LiveMeta, LiveState }

/** The state is rewritten on every append, so a list that only grows is cut. Rules and goals never are. */
const MOST_LISTED = 100
const FINDING_KINDS = new Set(['insight', 'decision', 'rejected', 'formula', 'correction'])

/** The Phoenix state of a conversation. Changes nothing in the fold. */
export function liveStateOf(fold: Fold, { id, title, updatedAt, ...options }: LiveMeta): LiveState {
  const { times, work, steering, observations } = fold
  const { items } = ledgerOf(fold, fold.dialogue.standing())
  const turns = turnsOf(fold)
  const threads = threadsOf(fold, turns)
  const notes = noteItems(fold).filter(({ isDisputed }) => !isDisputed)
  const findings = [...findingItems(fold, turns), ...notes].sort((a, b) => (a.refs[0] ?? 0) - (b.refs[0] ?? 0))
  const signals = signalsOf(fold, { ...options, budget: options.budget ?? DEFAULT_ROOM })
  const timed = <Item>(item: Item, ref = 0) => ({ ...item, time: times.get(ref) })
  const listing = (all: LiveItem[], most = MOST_LISTED): Listing => ({
    items: all.slice(-most).map((item) => timed(item, item.refs[0])),
    omitted: Math.max(0, all.length - most),
  })
  const found = (kind: string) => listing(findings.filter((finding) => finding.kind === kind))
  const delivered = (kind: 'commit' | 'pull request', facts: Fact[]) =>
    facts.map(({ subject, state, ref }) => timed({ kind, text: subject, state, ref }, ref))
  const requests = listing(items.filter(({ kind }) => kind === 'request')).items

  const state: Omit<LiveState, 'seed'> = {
    version: LIVE_STATE_VERSION,
    id,
    title: title && excerpt(title, 120),
    folder: work.facts.get('Folder')?.subject,
    branch: work.facts.get('Branch')?.subject,
    updated: times.get(fold.lastRef) ?? updatedAt,
    lastRef: fold.lastRef,
    confidence: signals.confidence,
    flags: signals.flags,
    focus: focusOf(fold, turns, threads, requests),
    rules: listing(
      items.filter(({ state }) => state === 'active'),
      Infinity,
    ),
    goals: listing(goalsOf(fold, items), Infinity),
    wells: wellsOf(fold, threads)
      .filter(({ name }) => !steering.isDropped(name))
      .map((well) => timed(well, well.ref)),
    threads: threads.map((thread) => timed(thread, thread.lastRef)),
    insights: found('insight'),
    decisions: found('decision'),
    rejected: found('rejected'),
    trust: { distrust: signals.distrust, errors: signals.trustErrors.map((error) => timed(error, error.refs.at(-1))) },
    deliveries: [
      ...delivered('commit', work.facts.list('Commit')),
      ...delivered('pull request', work.facts.list('PR')),
    ],
    artifacts: listing(
      items.filter(({ kind, state, text }) => kind === 'artifact' && state !== 'deleted' && !isScratch(text)),
    ),
    formulas: found('formula'),
    corrections: found('correction'),
    observer:
      observations.passes > 0
        ? {
            readTo: observations.readTo.compressor,
            cost: observations.cost,
            account: notes.findLast(({ kind }) => kind === 'account'),
            notes: listing(notes.filter(({ kind }) => kind !== 'account' && !FINDING_KINDS.has(kind))),
          }
        : undefined,
  }
  // Plain JSON has no fields that are undefined.
  return JSON.parse(JSON.stringify({ ...state, seed: seedOf(state) }))
}
