import { GAP } from '../text/clip.js'
import { excerpt } from '../text/excerpt.js'
import { hasFailed } from '../work/checks.js'
import { describe, relativeTo } from '../work/describe.js'
import type { Fact } from '../work/facts.js'
import type { Standing } from './dialogue.js'
import type { Fold } from './fold.js'
import { requestText } from './moment.js'
import { todosOf } from './todos.js'

interface States {
  rule: 'active' | 'lifted' | 'replaced'
  pin: 'active'
  request: 'open' | 'answered' | 'cancelled'
  decision: 'made'
  approval: 'waiting' | 'granted' | 'refused'
  job: 'running' | 'ended'
  todo: 'pending' | 'in progress' | 'done' | 'cancelled' | 'overtaken'
  rejected: 'rejected'
  failure: 'unfixed'
  artifact: 'changed' | 'committed' | 'deleted'
}

export type ItemKind = keyof States

export type LedgerItem = {
  [Kind in ItemKind]: {
    /** The same for the same log. */
    id: string
    kind: Kind
    state: States[Kind]
    /** With secrets redacted. A rule or request is in the human's own words. */
    text: string
    origin: 'human' | 'agent' | 'tool'
    /** The log entries that it rests on. */
    refs: number[]
  }
}[ItemKind]

const OWED = new Set(['open', 'waiting', 'running', 'pending', 'in progress', 'unfixed'])

export const isOwed = ({ state }: LedgerItem): boolean => OWED.has(state)

export interface Ledger {
  items: LedgerItem[]
}

type Unnamed<Item> = Item extends unknown ? Omit<Item, 'id'> : never

/** The fold as a plain list, in order of time. */
export function ledgerOf(fold: Fold, { open, waiting }: Standing): Ledger {
  const { dialogue, rules, work, pins } = fold
  const items: Unnamed<LedgerItem>[] = []
  for (const { passage, state, refs, endedBy } of rules.all) {
    items.push({
      kind: 'rule',
      state,
      text: passage.text,
      origin: 'human',
      refs: endedBy ? [...refs, endedBy.statement.ref] : [...refs],
    })
  }
  for (const { text, origin, ref } of pins) items.push({ kind: 'pin', state: 'active', text, origin, refs: [ref] })
  const isOpen = new Set(open)
  for (const moment of dialogue.moments) {
    const refs = [moment.ref]
    if (moment.kind === 'step' && moment.outcome === 'rejected') {
      items.push({ kind: 'rejected', state: 'rejected', text: describe(moment, work.folder), origin: 'agent', refs })
    }
    if (moment.kind !== 'statement') continue
    const text = requestText(moment)
    if (moment.decides)
      items.push({
        kind: 'decision',
        state: 'made',
        text: [moment.question ?? [], text].flat().join(GAP),
        origin: 'human',
        refs,
      })
    const state = isOpen.has(moment) ? 'open' : moment.cancelled ? 'cancelled' : 'answered'
    items.push({ kind: 'request', state, text, origin: 'human', refs })
  }
  for (const approval of [...dialogue.answeredApprovals, ...(waiting ? [waiting] : [])]) {
    items.push({
      kind: 'approval',
      state: approval.state,
      text: approval.text,
      origin: 'agent',
      refs: [...approval.refs],
    })
  }
  const from = ({ subject, ref }: Fact) => ({ text: subject, origin: 'tool' as const, refs: [ref] })
  for (const job of work.facts.list('Job'))
    items.push({ kind: 'job', state: job.state === 'running' ? 'running' : 'ended', ...from(job) })
  for (const todo of todosOf(fold))
    items.push({ kind: 'todo', state: todo.state as States['todo'], ...from(todo), origin: 'agent' })
  for (const fact of [...work.facts.list('Check').filter(hasFailed), ...work.facts.list('Error')]) {
    items.push({
      kind: 'failure',
      state: 'unfixed',
      ...from(fact),
      text: [fact.subject, ...(fact.lines ?? [])].join('\n'),
    })
  }
  for (const { path, change, git, ref } of work.files.values()) {
    const state = change === 'deleted' ? change : git === 'committed' || git === 'clean' ? 'committed' : 'changed'
    items.push({
      kind: 'artifact',
      state,
      text: excerpt(relativeTo(work.folder, path), 400),
      origin: 'tool',
      refs: [ref],
    })
  }
  return { items: named(items.sort((a, b) => (a.refs[0] ?? 0) - (b.refs[0] ?? 0))) }
}

/** A project's rule is in no entry, and its id must not shift when another is removed. */
const projectTag = (text: string) =>
  `p${([...text].reduce((hash, character) => (hash * 31 + (character.codePointAt(0) ?? 0)) % 1_679_609, 7)).toString(36)}`

function named(items: Unnamed<LedgerItem>[]): LedgerItem[] {
  const counts = new Map<string, number>()
  return items.map((item) => {
    const base = `${item.kind}-${item.kind === 'rule' && item.refs[0] === 0 ? projectTag(item.text) : item.refs[0]}`
    const count = (counts.get(base) ?? 0) + 1
    counts.set(base, count)
    return { id: count === 1 ? base : `${base}.${count}`, ...item }
  })
}
