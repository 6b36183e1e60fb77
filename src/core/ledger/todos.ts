import type { Fact } from '../work/facts.js'
import { isOpenTodo } from '../work/todos.js'
import type { Fold } from './fold.js'

/** A todo in progress that nothing has touched for more turns than this is doubtful. */
export const IDLE_TURNS = 2

export const idleTurns = ({ dialogue }: Fold, todo: Fact): number =>
  dialogue.turnEnds.filter((ref) => ref > todo.ref).length

/**
 * The todos in the order of their list. One that was left in progress turns ago, while all that came after it got done,
 * is `overtaken`: the agent forgot to tick it off, and showing it as owed would have it done twice.
 */
export function todosOf(fold: Fold): Fact[] {
  const number = ({ subject }: Fact) => Number(/^#(\d+)/.exec(subject)?.[1] ?? 0)
  const todos = fold.work.facts.list('Todo').sort((a, b) => number(a) - number(b))
  const lastOpen = todos.findLastIndex(isOpenTodo)
  const todo = todos[lastOpen]
  const later = todos.slice(lastOpen + 1)
  const isOvertaken =
    todo?.state === 'in progress' &&
    later.length > 1 &&
    later.every(({ ref }) => ref > todo.ref) &&
    idleTurns(fold, todo) > IDLE_TURNS
  return isOvertaken ? todos.with(lastOpen, { ...todo, state: 'overtaken' }) : todos
}
