import { excerpt } from '../text/excerpt.js'
import type { Fact, Facts } from './facts.js'
import type { Step } from './step.js'
import { argument, asText, inputsIn } from './tools.js'

const TODO_LENGTH = 160
const LISTED = /^(#\w+) \[(\w+)\] (.+?)(?: \[blocked by [^\]\n]*\])?$/gm
const LIST_LENGTH = 100_000

function stateOf(given: unknown): string {
  const status = asText(given) ?? ''
  if (/^(?:completed?|done)$/.test(status)) return 'done'
  if (/^(?:cancell?ed|deleted)$/.test(status)) return 'cancelled'
  return /progress/.test(status) ? 'in progress' : 'pending'
}

export const isOpenTodo = ({ state }: Fact): boolean => state === 'pending' || state === 'in progress'

/** Replays a call to a todo tool. */
export function noteTodos(facts: Facts, { role, input, output, ref }: Step): void {
  const set = (text: string, state: string) => {
    const subject = excerpt(text, TODO_LENGTH)
    const earlier = facts.get('Todo', subject)
    const lines =
      role !== 'set-todos' && typeof input.description === 'string' ? [excerpt(input.description, 400)] : earlier?.lines
    facts.set({ topic: 'Todo', subject, state, ref, since: earlier?.since ?? ref, lines })
  }
  if (role === 'set-todos') {
    const todos = inputsIn(input.todos ?? input.plan ?? input.items)
    for (const todo of todos) set(argument(todo, 'todo') ?? 'untitled', stateOf(todo.status))
    for (const dropped of facts.list('Todo')) if (dropped.ref !== ref) facts.delete(dropped)
  } else if (role === 'add-todo') {
    const id = /#(\w+)/.exec(output.slice(0, 200))?.[1]
    set(`${id ? `#${id} ` : ''}${asText(input.subject) ?? argument(input, 'todo') ?? 'untitled'}`, 'pending')
  } else if (role === 'update-todo') {
    const id = `#${asText(input.taskId) ?? argument(input, 'job')}`
    const earlier = facts.get('Todo', id)
    const text = typeof input.subject === 'string' ? `${id} ${input.subject}` : earlier?.subject
    if (text) set(text, input.status === undefined ? (earlier?.state ?? 'pending') : stateOf(input.status))
  } else if (role === 'list-todos') {
    // Subagents and other sessions work on the same list, and their calls are not in this log.
    for (const [, id, status, title] of output.slice(0, LIST_LENGTH).matchAll(LISTED)) {
      const earlier = facts.get('Todo', id)
      if (stateOf(status) !== (earlier?.state ?? 'done')) set(earlier?.subject ?? `${id} ${title}`, stateOf(status))
    }
  }
}
