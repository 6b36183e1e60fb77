import type { Fold } from '../ledger/fold.js'
import { isOwed, type LedgerItem } from '../ledger/ledger.js'
import type { Statement } from '../ledger/moment.js'
import { IDLE_TURNS } from '../ledger/todos.js'
import type { LiveItem } from './state-types.js'

const ORDER = ['approval', 'request', 'todo', 'failure', 'job']

/** The ledger keeps every message open until the reply. A pick, a word of thanks or a note to the host is no goal. */
const setsGoal = ({ channel, passages }: Statement) =>
  channel !== 'answer' &&
  !passages[0]?.text.startsWith('/compact') &&
  (passages.length === 0 || passages.some(({ reading }) => reading.talk < 0.9))

/** What is still owed, the most pressing first. `items` are the ledger's. */
export function goalsOf({ dialogue }: Fold, items: readonly LedgerItem[]): LiveItem[] {
  const asked = new Set(dialogue.standing().open.flatMap((request) => (setsGoal(request) ? request.ref : [])))
  const turnsSince = (ref: number) =>
    dialogue.turnEnds.length - 1 - dialogue.turnEnds.findLastIndex((end) => end <= ref)
  // Ticking off one todo shows that the whole list is in use.
  const listTouched = items.findLast(({ kind }) => kind === 'todo')?.refs[0] ?? 0
  const started = ({ state }: LiveItem) => Number(state === 'in progress')
  const newestFirst = (a: LiveItem, b: LiveItem) =>
    a.kind === 'failure' || a.kind === 'job' ? (b.refs[0] ?? 0) - (a.refs[0] ?? 0) : 0
  return items
    .filter((item) => isOwed(item) && (item.kind !== 'request' || asked.has(item.refs[0] ?? 0)))
    .map((item): LiveItem => {
      if (item.kind === 'request' || item.kind === 'approval') return item
      const idleTurns = turnsSince(item.kind === 'todo' ? listTouched : (item.refs[0] ?? 0))
      return idleTurns > IDLE_TURNS ? { ...item, idleTurns } : item
    })
    .sort((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind) || started(b) - started(a) || newestFirst(a, b))
}
