import { OUTCOME_WORDS } from '../ledger/read-back.js'
import { DATA, defused } from '../text/briefing-lines.js'
import { inParts } from '../text/clip.js'
import { excerpt } from '../text/excerpt.js'
import { checksIn } from '../work/checks.js'
import { describe, relativeTo } from '../work/describe.js'
import { changesBy } from '../work/files.js'
import { firstLines, keyLines, outputLines } from '../work/key-lines.js'
import { type Command, gitArguments, onlyLooks } from '../work/shell.js'
import type { Step } from '../work/step.js'
import { writtenLines } from '../work/written.js'
import { type Block, type Draft, type Segment, VALUE } from './draft.js'
import type { Scene } from './scene.js'

/** Tools whose effect the Owed and State sections already show. */
const SHOWN_ELSEWHERE = new Set(['set-todos', 'add-todo', 'update-todo', 'ignore', 'poll-job', 'propose-plan'])
const CHANGES_THINGS =
  /(?:^|[_-])(?:create|update|delete|remove|cancel|book|send|save|post|set|add|modify|exchange|return|transfer)/i
const CHARACTERS_PER_TOKEN = 4
/** A longer line is broken up, so that its start can be kept. */
const LINE_LENGTH = 240

export function dataSegments(draft: Draft, scene: Scene, block: Block, lines: string[]): Segment[] {
  return lines.map((line) => draft.segment(block, DATA + defused(relativeTo(scene.fold.work.folder, line)), 'mark'))
}

/** Offers each line with the ones before it, so that output is cut only at its end. */
export function offerInOrder(draft: Draft, head: Segment[], lines: Segment[], value: number, fall: number): void {
  for (const index of lines.keys()) draft.offer([...head, ...lines.slice(0, index + 1)], value * fall ** index)
}

/** Commands whose effect the State section shows. */
const isRoutine = (command: Command) =>
  /^(?:add|commit|push|checkout|switch|branch)$/.test(gitArguments(command)[0] ?? '') ||
  /^(?:gh pr create|mkdir)\b/.test(command.text)

/** Whether a past step did something that the rest of the briefing would not show. */
function leftAMark({ role, commands, outcome, byHuman }: Step): boolean {
  if (outcome === 'rejected' || byHuman) return true
  if (outcome !== 'ok') return false
  if (role !== 'shell') return role === 'other' || role === 'delegate' || role === 'fetch'
  const acts = commands.filter((command) => !onlyLooks(command) && !isRoutine(command))
  return acts.length > 0 && checksIn(commands).length === 0
}

/** In a turn that is under way, this many of the last steps are shown even if they only looked at something. */
const LAST_STEPS = 8

/** `stepsAgo` is given for a step of the turn that is under way. */
export function isWorthShowing(step: Step, stepsAgo?: number): boolean {
  if (stepsAgo === undefined) return leftAMark(step)
  if (SHOWN_ELSEWHERE.has(step.role)) return false
  return stepsAgo < LAST_STEPS || leftAMark(step) || changesBy(step).length > 0
}

/** What a step is worth once its turn has moved on. */
function lastingValue(step: Step, scene: Scene): number {
  const recency = scene.recency(step.ref)
  if (step.outcome === 'rejected') return 4 + 16 * recency
  if (step.role !== 'other') return leftAMark(step) ? 2 + 9 * recency : 1
  if (CHANGES_THINGS.test(step.name)) return 10 + 14 * recency
  // An agent with no files knows only what its tools looked up.
  return scene.fold.work.files.size === 0 ? 8 + 20 * recency : 1 + 5 * recency
}

export interface StepPlace {
  /** How many steps are offered after it. */
  stepsAgo: number
  /** How often the same was done, itself included. */
  times: number
}

/** Offers a call with its outcome. Returns its line. */
export function draftStep(draft: Draft, scene: Scene, step: Step, { stepsAgo, times }: StepPlace): Segment {
  const isCurrent = step.ref >= scene.turnStart
  const isLive = isCurrent && scene.inProgress
  const { folder, facts } = scene.fold.work
  const check = facts.list('Check').find(({ ref }) => ref === step.ref)
  // A pipe hides a failed test's exit status.
  const outcome = check?.state?.startsWith('failed') ? 'failed' : step.outcome
  const state = OUTCOME_WORDS[outcome] + (step.byHuman ? '; run by the user' : '')
  // A command that keeps being run is one that the agent will want again.
  const isHabit = times > 1 && step.role === 'shell' && leftAMark(step)
  const block = draft.block({
    section: isCurrent || (step.ref >= scene.nowStart && !isHabit) ? 'now' : isHabit ? 'working' : 'history',
    ref: step.ref,
    label: 'Call',
    state,
  })
  const text = defused(
    describe(
      step,
      folder,
      (isLive && stepsAgo < 4) || isHabit ? 240 : step.outcome === 'rejected' && !isCurrent ? 80 : 140,
    ),
  )
  const head = draft.segment(block, text, 'run', step)
  const lasting = lastingValue(step, scene) + (isHabit ? 5 * Math.log2(2 * times) : 0)
  const value = Math.max(lasting, isLive ? 1.2 * VALUE.high * 0.8 ** stepsAgo : 0) * scene.emphasis(text)
  const isUnseen = scene.unseen.has(step)
  draft.offer([head], isUnseen ? Math.max(value, VALUE.high) : value)

  if (step.outcome === 'rejected' || step.role === 'fetch' || check) return head
  const isChange = step.role === 'edit' || step.role === 'write' || step.role === 'patch'
  if (isChange && step.outcome === 'ok') {
    const lines = isLive && stepsAgo < 2 * LAST_STEPS ? writtenLines(step) : []
    if (stepsAgo < 3 || lines.length <= 3)
      offerInOrder(draft, [head], dataSegments(draft, scene, block, lines), value * 0.5, 0.96)
  } else if (isUnseen) offerUnseen(draft, scene, block, head, step)
  else if (
    step.role !== 'read' &&
    step.role !== 'delegate' &&
    (step.role === 'other' || (isLive && stepsAgo < (step.role === 'search' ? 3 : 5)))
  ) {
    const lines =
      step.outcome === 'failed'
        ? keyLines(step.output, true).slice(0, 3)
        : firstLines(step.output, 4, step.role === 'other' ? 400 : undefined)
    offerInOrder(draft, [head], dataSegments(draft, scene, block, lines), value * 0.55, 0.75)
  }
  return head
}

/** A result that the model has yet to see is worth most whole, since a part of it will be fetched again. */
function offerUnseen(draft: Draft, scene: Scene, block: Block, head: Segment, step: Step): void {
  const room = (scene.budget / 2) * CHARACTERS_PER_TOKEN
  const lines = outputLines(step.output.slice(0, room)).flatMap((line) => inParts(excerpt(line, room), LINE_LENGTH))
  const segments = dataSegments(draft, scene, block, lines)
  if (step.output.length <= room) {
    const share = step.output.length / room
    draft.offer([head, ...segments], share < 0.2 ? VALUE.high : VALUE.useful * (1.1 - share), { quotas: ['unseen'] })
  }
  const lengthOf = (count: number) => lines.slice(0, count).join('').length
  for (let count = 1; count < segments.length * 2; count *= 2) {
    draft.offer([head, ...segments.slice(0, count)], (step.role === 'read' ? 8 : 36) / (1 + lengthOf(count) / 500), {
      quotas: ['unseen'],
    })
  }
}
