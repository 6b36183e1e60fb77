import { expect } from 'vitest'
import { type Compaction, type CompactOptions, compact } from '../../src/index.js'
import { render, type Script, turn } from './histories/index.js'

/** Finished turns about nothing in particular, of about 2,000 tokens each. */
export const chores = (count: number, from = 0): Script =>
  Array.from({ length: count }, (_, index) =>
    turn(`Look at how part ${from + index} reads its input.`, `Part ${from + index} scales its input by a constant.`),
  ).flat()

/** Compacts a script, and fails the test unless that succeeds. */
export const compacted = (script: Script, options?: CompactOptions): Compaction => afterRounds([script], options)

/** Compacts round after round, each time from the last output and the round's new messages. */
export function afterRounds(rounds: Script[], options?: CompactOptions): Compaction {
  let result: Compaction | undefined
  for (const [index, round] of rounds.entries()) {
    result = compact([...(result?.messages ?? []), ...render(round, 'anthropic', `r${index}_`)], {
      budget: 1500,
      ...options,
    })
    expect(result.receipt.refusal).toBeUndefined()
    expect(result.status).toBe('compacted')
  }
  return result as Compaction
}

/** The states of the items of a kind that hold some text. */
export const statesOf = ({ ledger }: Compaction, kind: string, text: string): string[] =>
  ledger.items.filter((item) => item.kind === kind && item.text.includes(text)).map(({ state }) => state)

/** A briefing's excerpts under one heading, without their references. */
export function section({ text }: Compaction, heading: string): string {
  const found = text.split('\n\n').find((part) => part.startsWith(`## ${heading}`)) ?? ''
  return found.replace(/^## .*\n(?:[^[].*\n?)*/, '').replace(/^\[\d+\] /gm, '')
}
