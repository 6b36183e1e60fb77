import { assistant, type Message, toolCall, toolResult } from '../message.js'
import type { Dice } from './dice.js'
import { codeLine, logLine, noun, prose, sourcePath, symbol, verb } from './filler.js'

/** A call and its result. */
type Step = (dice: Dice) => Message[]

function step(dice: Dice, name: string, input: object, output: string): Message[] {
  const id = `call_${dice.hex(16)}`
  const narration = dice.oneIn(2) ? `Let me ${verb(dice)} the ${noun(dice)} and look at \`${symbol(dice)}\`.` : ''
  return [assistant(narration, [toolCall(id, name, input)]), toolResult(id, output)]
}

export const shell = (dice: Dice, command: string, output: string, options: object = {}): Message[] =>
  step(dice, 'Bash', { command, ...options }, output)

const lines = (dice: Dice, least: number, most: number, line: (index: number) => string) =>
  dice.several(least, most, line).join('\n')
const code = (dice: Dice, least: number, most: number) => lines(dice, least, most, () => codeLine(dice))

export const write = (dice: Dice, path = sourcePath(dice)): Message[] =>
  step(dice, 'Write', { file_path: path, content: code(dice, 20, 60) }, `File created successfully at: ${path}`)

export function commit(dice: Dice, branch = 'main', hash = dice.hex(7)): Message[] {
  const subject = `Fix ${symbol(dice)} for an empty ${noun(dice)}`
  const output = `[${branch} ${hash}] ${subject}\n ${dice.between(2, 6)} files changed, ${dice.between(9, 90)} insertions(+)`
  return shell(dice, `git add -A && git commit -m "${subject}"`, output)
}

export function runTests(dice: Dice, failure?: string): Message[] {
  const files = lines(dice, 10, 30, () => ` ✓ test/${noun(dice)}.test.ts (${dice.between(2, 20)} tests)`)
  const passed = dice.between(100, 300)
  const verdict = failure
    ? ` FAIL  test/${noun(dice)}.test.ts > ${symbol(dice)}\n${failure}\n\n Tests  1 failed | ${passed} passed (${passed + 1})`
    : ` Tests  ${passed} passed (${passed})`
  return shell(dice, 'npm test', `> vitest run\n\n${files}\n\n${verdict}`)
}

const edit: Step = (dice) => {
  const input = { file_path: sourcePath(dice), old_string: code(dice, 4, 14), new_string: code(dice, 8, 22) }
  return step(dice, 'Edit', input, `The file ${input.file_path} has been updated.`)
}

const read: Step = (dice) => {
  const listing = lines(dice, 20, 130, (index) => `${index + 1}\t${codeLine(dice)}`)
  return step(dice, 'Read', { file_path: sourcePath(dice) }, listing)
}

const grep: Step = (dice) => {
  const matches = lines(dice, 5, 40, () => `${sourcePath(dice)}:${dice.between(1, 300)}:${codeLine(dice)}`)
  return step(dice, 'Grep', { pattern: symbol(dice), path: 'src' }, matches)
}

const diff: Step = (dice) => {
  const path = sourcePath(dice)
  const hunk = lines(dice, 10, 60, () => dice.pick([' ', ' ', '+', '-']) + codeLine(dice))
  return shell(dice, `git diff -- ${path}`, `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n${hunk}`)
}

const tailLog: Step = (dice) => {
  const log = lines(dice, 10, 50, () => logLine(dice))
  return shell(dice, `grep -v health logs/${noun(dice)}.log | tail -n 50`, log)
}

const queryApi: Step = (dice) => {
  const rows = dice.several(5, 30, () => ({ id: dice.hex(8), kind: noun(dice), cents: dice.between(1, 99_999) }))
  return shell(dice, `curl -s localhost:3000/api/${noun(dice)}s | jq .`, JSON.stringify(rows, null, 2))
}

const fetchPage: Step = (dice) => {
  const page = lines(dice, 4, 12, () => prose(dice, 2, 6))
  return step(dice, 'WebFetch', { url: `https://docs.example/${noun(dice)}` }, page)
}

const LOOKS = [read, read, read, grep, diff, tailLog, queryApi, fetchPage]
const WORK: Step[] = [...LOOKS, edit, edit, edit, write, runTests]

/** A step that changes nothing, so what was true of the work stays true. */
export const lookAround: Step = (dice) => dice.pick(LOOKS)(dice)

export const anyWork: Step = (dice) => dice.pick(WORK)(dice)
