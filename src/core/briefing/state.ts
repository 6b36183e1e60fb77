import type { Remark } from '../ledger/moment.js'
import { IDLE_TURNS, idleTurns, todosOf } from '../ledger/todos.js'
import { defused } from '../text/briefing-lines.js'
import { excerpt } from '../text/excerpt.js'
import { hasFailed, isOutdated } from '../work/checks.js'
import type { Fact } from '../work/facts.js'
import { UNPUSHED } from '../work/git-commits.js'
import { isOpenTodo } from '../work/todos.js'
import { type Draft, type Section, type Segment, VALUE } from './draft.js'
import { draftProse } from './prose.js'
import { isReply, type Scene } from './scene.js'
import { dataSegments, offerInOrder } from './tool-text.js'

const REPORTED_BACK = 'approved; the agent has reported back since'

function offerFact(draft: Draft, scene: Scene, section: Section, fact: Fact, value: number, linesValue = 0): Segment {
  const block = draft.block({ section, ref: fact.ref, label: fact.topic, state: fact.state })
  const head = draft.segment(block, defused(fact.subject), 'run', fact)
  draft.offer([head], value * scene.emphasis(fact.subject))
  if (linesValue > 0) offerInOrder(draft, [head], dataSegments(draft, scene, block, fact.lines ?? []), linesValue, 0.85)
  return head
}

/** Waiting approvals, running jobs, todos and the plan. */
export function draftOwed(draft: Draft, scene: Scene): void {
  const { facts } = scene.fold.work
  const { waiting } = scene.standing
  if (waiting) {
    const block = draft.block({ section: 'owed', ref: waiting.refs[0] ?? 0, label: 'Approval', state: 'waiting' })
    draft.offer([draft.segment(block, defused(waiting.text), 'run', waiting)], VALUE.required)
  }
  for (const job of facts.list('Job'))
    if (job.state === 'running')
      offerFact(draft, scene, 'owed', job, VALUE.required, VALUE.high * scene.recency(job.ref))
  const todos = todosOf(scene.fold)
  for (const todo of todos.filter(isOpenTodo)) {
    const idle = idleTurns(scene.fold, todo)
    const state =
      idle > IDLE_TURNS && todo.state === 'in progress' ? `${todo.state}; not updated for ${idle} turns` : todo.state
    const line = offerFact(
      draft,
      scene,
      'owed',
      { ...todo, state },
      VALUE.required,
      state === todo.state ? 10 + VALUE.useful * scene.recency(todo.ref) : 0,
    )
    line.source = todo
  }
  // What is done matters as the rest of a list that is still being worked on.
  const isCurrent = ({ ref }: Fact) =>
    (scene.inProgress && ref >= scene.nowStart) ||
    todos.some((todo) => isOpenTodo(todo) && scene.recency(todo.ref) > 0.4)
  for (const todo of todos.filter((each) => each.state === 'done' && isCurrent(each)))
    offerFact(draft, scene, 'owed', todo, 8 + 14 * scene.recency(todo.ref))
  const plan = facts.get('Plan')
  if (plan) draftPlan(draft, scene, plan)
}

/** A plan is live until the agent reports back with none of its todos left. After that it is only a record of the design. */
function draftPlan(draft: Draft, scene: Scene, plan: Fact): void {
  const { dialogue, work } = scene.fold
  const reportedBack = dialogue.moments.find((moment) => moment.ref > plan.ref && isReply(moment, scene.standing))
  const isItsTodo = ({ since = 0 }: Fact) => since > plan.ref && since < (reportedBack?.ref ?? 0)
  const isLive =
    plan.state === 'approved' && (!reportedBack || work.facts.list('Todo').filter(isOpenTodo).some(isItsTodo))
  // A plan that was turned down says nothing once the talk has moved on.
  if (reportedBack && plan.state === 'not approved') return
  const state = plan.state === 'approved' && !isLive ? REPORTED_BACK : plan.state
  const isRecent = plan.ref >= scene.nowStart
  const block = draft.block({
    section: isLive ? 'owed' : isRecent ? 'state' : 'history',
    ref: plan.ref,
    label: 'Plan',
    state,
  })
  const title = draft.segment(block, defused(plan.subject), 'run', plan)
  draft.offer([title], isLive ? VALUE.vital : VALUE.useful)
  const value = isLive ? 1.3 * VALUE.useful : 4 + 10 * scene.recency(plan.ref)
  draftProse(draft, scene, block, (plan.lines ?? []).join('\n'), {
    value,
    needs: [title],
    age: isLive || isRecent ? 'recent' : 'spent',
    source: plan,
  })
}

/** A failed check, with what the agent made of it. */
function draftFailure(draft: Draft, scene: Scene, check: Fact, current: number): void {
  const head = offerFact(draft, scene, 'state', check, 10 + VALUE.vital * current, 8 + VALUE.high * current)
  const remark = explanationOf(scene, check)
  if (!remark) return
  const block = draft.block({ section: 'state', ref: remark.ref, label: 'Agent', state: 'working' })
  draftProse(draft, scene, block, remark.text, {
    value: 14 + VALUE.useful * current,
    needs: [head],
    age: 'past',
    source: remark,
  })
}

/** The agent's remark right after a check, unless Now shows it. */
export function explanationOf({ moments, turnStart }: Scene, check: Fact): Remark | undefined {
  const next = moments[moments.findLastIndex(({ ref }) => ref <= check.ref) + 1]
  return next?.kind === 'remark' && next.role === 'working' && next.ref < turnStart ? next : undefined
}

/** Where the work is, what is committed, and what the last checks said. */
export function draftState(draft: Draft, scene: Scene): void {
  const { facts, commitBranches } = scene.fold.work
  const offer = (fact: Fact, value: number, linesValue?: number) =>
    offerFact(draft, scene, 'state', fact, value, linesValue)
  const newestFirst = (list: Fact[], each: (fact: Fact, age: number) => void) => {
    for (const [index, fact] of list.entries()) each(fact, list.length - 1 - index)
  }
  for (const fact of [...facts.list('Folder'), ...facts.list('Branch')]) offer(fact, VALUE.vital)
  newestFirst(facts.list('Skill'), (fact, age) =>
    offer(
      fact,
      (VALUE.useful + VALUE.vital * scene.recency(fact.ref)) * 0.7 ** age,
      VALUE.useful * scene.recency(fact.ref),
    ),
  )
  newestFirst(facts.list('PR'), (fact, age) => offer(fact, VALUE.vital / (1 + 2 * age)))
  newestFirst(facts.list('Commit'), (fact, age) => {
    if (age > 0 && /^\S+ Merge /.test(fact.subject)) return
    const branch = commitBranches.get(fact.subject)
    const state =
      branch && branch !== facts.get('Branch')?.subject
        ? `${fact.state}; on ${excerpt(branch, 50).replace(/[()]/g, '')}`
        : fact.state
    offer(
      { ...fact, state },
      11 + (fact.state === UNPUSHED ? 3 : 0) + VALUE.high * 0.55 ** age,
      /^\d\d/.test(fact.lines?.[0] ?? '') ? VALUE.filler + 1 : 0,
    )
  })
  newestFirst(facts.list('Check'), (fact, age) => {
    const current = (isOutdated(fact) ? 0.6 : 1) * 0.6 ** age
    if (hasFailed(fact)) draftFailure(draft, scene, fact, current)
    else if (age === 0 || !isOutdated(fact))
      offer(
        fact,
        4 + VALUE.high * current,
        fact.state?.startsWith('pending') ? 4 + VALUE.high * current : 2 + VALUE.useful * current,
      )
  })
  newestFirst(facts.list('Error'), (fact, age) => {
    const value = (10 + VALUE.useful * scene.recency(fact.ref)) * 0.75 ** age
    offer(fact, 0, value)
  })
}
