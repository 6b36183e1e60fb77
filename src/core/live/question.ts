import type { Fold } from '../ledger/fold.js'
import { type Item, isOver, itemsOf } from '../ledger/items.js'
import { type Thread, threadsOf } from '../signals/threads.js'
import { contentWords, coverage } from '../text/words.js'

export interface LedgerAnswer {
  /** The words that the question is about, without those that only say what kind of thing it asks for. */
  topic: string
  threads: Thread[]
  /** In order of time, so the last word on a matter comes last. */
  items: Item[]
  /** Commits and pull requests, which are not items. */
  deliveries: { ref: number; state?: string; text: string }[]
}

/** The words that ask for a kind of thing, and the kinds of item that answer them. */
const ASKS: [RegExp, string[]][] = [
  [/\b(?:threads?|topics?)\b/gi, ['thread']],
  [/\b(?:decid\w+|decisions?|agreed?|cho[o]?sen?|settled?)\b/gi, ['decision', 'rule', 'rejected', 'correction', 'pin']],
  [/\b(?:rules?|constraints?|preferences?)\b/gi, ['rule', 'pin']],
  [/\b(?:pins?|pinned)\b/gi, ['pin']],
  [/\b(?:insights?|learn\w*|find out|found out|findings?)\b/gi, ['insight', 'correction', 'hypothesis']],
  [/\b(?:hypothes[ie]s|theor(?:y|ies))\b/gi, ['hypothesis']],
  [/\b(?:reject\w*|ruled? out|not taken)\b/gi, ['rejected']],
  [/\bformulas?\b/gi, ['formula']],
  [/\bcorrect(?:ed|ions?)?\b/gi, ['correction']],
  [/\b(?:fail\w*|broken)\b/gi, ['failure']],
  [/\bcommit(?:s|ted)?\b/gi, ['Commit']],
  [/\b(?:PRs?|pull requests?)\b/gi, ['PR']],
  [/\b(?:artifacts?|(?:what|which) files)\b/gi, ['artifact']],
]
const ASKS_WHAT_IS_OWED = /\b(?:open(?:ed)?|next|left|remain\w*|outstanding|pending|to-?dos?|to do|goals?)\b/gi
const OWED = ['request', 'approval', 'todo', 'failure', 'job', 'goal', 'promise']
const FILLER =
  /\b(?:active|current(?:ly)?|still|so far|regarding|show|list|tell|say|said|ma[dk]e|changed?|force|what'?s)\b|[?？]/gi
const MOST_ITEMS = 12

/** What the ledger holds on a question, matched by its words. */
export function answerFromLedger(fold: Fold, question: string): LedgerAnswer {
  const asked = ASKS.filter(([words]) => question.search(words) >= 0)
  const without = (text: string, words: RegExp) => text.replace(words, ' ')
  const rest = [...asked.map(([words]) => words), FILLER].reduce(without, question)
  // "Open" asks for what is owed only where nothing else is asked about.
  const asksOwed = rest.search(ASKS_WHAT_IS_OWED) >= 0 && contentWords(without(rest, ASKS_WHAT_IS_OWED)).size === 0
  const kinds = asksOwed && asked.length === 0 ? OWED : asked.flatMap(([, kinds]) => kinds)
  const topic = (asksOwed ? '' : rest)
    .split(/\s+/)
    .filter((word) => contentWords(word).size > 0)
    .join(' ')
  const words = contentWords(topic)
  const match = (text: string) =>
    words.size === 0 ? 1 : coverage(words, contentWords(`${text} ${text.replace(/[./_-]/g, ' ')}`))

  const onlyLive = /\b(?:active|current|open)\b/i.test(question)
  const threads = (kinds.includes('thread') ? threadsOf(fold) : []).filter(
    ({ name, status }) => match(name) >= 0.5 && !(onlyLive && (status === 'resolved' || status === 'parked')),
  )
  const scored = itemsOf(fold)
    .filter((item) => (kinds.length > 0 ? kinds.includes(item.kind) : words.size > 0 && item.kind !== 'request'))
    .filter((item) => words.size > 0 || !isOver(item))
    .map((item) => ({ item, score: match(`${item.text} ${item.reason ?? ''}`) }))
  const best = scored.reduce((most, { score }) => Math.max(most, score), 0.5)
  const items = scored.filter(({ score }) => score >= best).map(({ item }) => item)
  const deliveries = (['Commit', 'PR'] as const)
    .flatMap((kind) => (kinds.includes(kind) ? fold.work.facts.list(kind) : []))
    .filter(({ subject }) => match(subject) >= 0.5)
    .map(({ ref, state, subject }) => ({ ref, state, text: subject }))
  return { topic, threads, deliveries, items: words.size > 0 ? items.slice(-MOST_ITEMS) : items }
}
