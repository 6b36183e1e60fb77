import type { Fold } from '../ledger/fold.js'
import { todosOf } from '../ledger/todos.js'
import { excerpt } from '../text/excerpt.js'
import { splitPath } from '../text/path-list.js'
import { coverage } from '../text/words.js'
import { isOpenTodo } from '../work/todos.js'
import { nameOf } from './threads/name.js'
import { type Strand, strandsOf } from './threads/strands.js'
import { topicOf, topicWords } from './threads/topic.js'
import { type Turn, turnsOf, typedSentences } from './threads/turns.js'

export interface Thread {
  /** `thread-REF`, by its first request. */
  id: string
  /** In the human's own words. */
  name: string
  status: 'main' | 'active' | 'resolved' | 'parked'
  /** The references that it covers, both ends included. */
  ranges: [from: number, to: number][]
  lastRef: number
  suggestFork: boolean
  /** The names of the files that most of its turns changed. A request alone may not say what came of it. */
  files: string[]
}

const PUTS_OFF =
  /\b(?:park|shelve|table|postpone) (?:this|that|it)\b|\b(?:come|get) back to (?:this|that|it)\b|\bleave (?:this|that|it) for (?:now|later)\b|先放着|先放著|以后再说|以後再說/i
/** What a branch must have of its own to be worth a context of its own. */
const FORK = { turns: 3, steps: 30, files: 3, ownShare: 0.7 }

const CHIEF_FILES = 2

/** The topics of a conversation, in the order in which they came up. */
export function threadsOf(fold: Fold, turns: readonly Turn[] = turnsOf(fold)): Thread[] {
  const strands = strandsOf(turns)
  const { focus } = fold.steering
  const main = named(strands, focus?.on) ?? strands[0]
  const setAside = named(strands, focus?.not)
  const next = new Map(turns.map((turn, index) => [turn, turns[index + 1]]))
  const owed = [
    ...fold.dialogue.standing().open.map(({ ref }) => ref),
    ...todosOf(fold).flatMap((todo) => (isOpenTodo(todo) ? (todo.since ?? todo.ref) : [])),
  ]
  return strands.map((strand) => {
    const last = strand.turns.at(-1) as Turn
    const ranges = rangesOf(strand.turns)
    const statusOfBranch = (): Thread['status'] => {
      const following = next.get(last)
      if (strand === setAside || putsOff(last) || (following && putsOff(following))) return 'parked'
      if (!following) return 'active'
      return owed.some((ref) => covers({ ranges }, ref)) ? 'parked' : 'resolved'
    }
    const status = strand === main && strand !== setAside ? 'main' : statusOfBranch()

    return {
      id: `thread-${strand.turns[0].request.ref}`,
      name: nameOf(strand.turns),
      status,
      ranges,
      lastRef: last.lastRef,
      suggestFork: status === 'active' && hasOwnWork(strand, strands),
      files: chiefFiles(strand),
    }
  })
}

export const covers = ({ ranges }: Pick<Thread, 'ranges'>, ref: number): boolean =>
  ranges.some(([from, to]) => from <= ref && ref <= to)

const putsOff = ({ request }: Turn) => PUTS_OFF.test(typedSentences(request).slice(0, 2).join(' '))

/** The strand that some words of the human's point at. */
function named(strands: Strand[], topic = ''): Strand | undefined {
  const words = topicWords(topic)
  const match = (strand: Strand) =>
    coverage(words, strand.words) + coverage(words, topicOf(strand.turns[0].request).words)
  return strands.filter((strand) => coverage(words, strand.words) > 0.5).sort((a, b) => match(b) - match(a))[0]
}

function rangesOf(turns: Turn[]): Thread['ranges'] {
  const ranges: Thread['ranges'] = []
  for (const { request, lastRef } of turns) {
    const last = ranges.at(-1)
    if (last && last[1] + 1 >= request.ref) last[1] = lastRef
    else ranges.push([request.ref, lastRef])
  }
  return ranges
}

function chiefFiles({ turns }: Strand): string[] {
  const counts = new Map<string, number>()
  for (const { files } of turns) for (const path of files) counts.set(path, (counts.get(path) ?? 0) + 1 / files.size)
  const chief = [...counts].sort((a, b) => b[1] - a[1]).slice(0, CHIEF_FILES)
  return [...new Set(chief.map(([path]) => excerpt(splitPath(path).name, 60)))]
}

function hasOwnWork(strand: Strand, strands: Strand[]): boolean {
  if (strand.turns.length < FORK.turns || strand.steps < FORK.steps) return false
  const others = new Set(strands.flatMap((other) => (other === strand ? [] : [...other.files])))
  return strand.files.size >= FORK.files && 1 - coverage(strand.files, others) >= FORK.ownShare
}
