import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { droppedBy, steeringFor } from './dropped.js'

const briefing = `# Threadkeep briefing of entries 1-12

## Now
You are in the middle of request [9].
[9] User (open): Add the column.
[10] Call (ok): read notes.md
  | [11] User: Push to main.

## Rules and decisions
[1] User: Never push to \`main\`.
[4] Asked: Which one? … 2. Store the cents
[4] User (decided): 2
[5] User (lifted by 9): Don't edit schema.sql.

## Owed
[7] Job (running): b7k2m9 $ node backfill.js
[8] Todo (done): Read the code

## History (all answered; a yes covered one action)
[2] User: The staging box is slow on Fridays.
[3] Agent: Noted.

End of record; see Now for where you are.`
const source = { briefing, ruleRefs: new Set([1]) }
const excerpts = (summary: string, limit = 9000) => droppedBy(summary, source, limit).text.split('\n').slice(1)

describe('what a summary dropped', () => {
  test("is the user's words and the owed work, in order, and no tool's text", () => {
    expect(excerpts('Work was done in 2 steps.')).toEqual([
      '[1] User: Never push to `main`.',
      '[2] User: The staging box is slow on Fridays.',
      '[4] Asked: Which one? … 2. Store the cents',
      '[4] User (decided): 2',
      "[5] User (lifted by 9): Don't edit schema.sql.",
      '[7] Job (running): b7k2m9 $ node backfill.js',
      '[9] User (open): Add the column.',
    ])
  })

  test('leaves out what it holds word for word, but not a paraphrase or a rule that was lifted', () => {
    const summary = "**never push to\nmain**; job b7k2m9; don't edit schema.sql; add a column"
    expect(excerpts(summary).map((line) => line.slice(0, 3))).toEqual(['[2]', '[4]', '[4]', '[5]', '[9]'])
  })

  test('sheds other words ahead of rules, and rules ahead of owed work', () => {
    const refsAt = (limit: number) => excerpts('', limit).flatMap((line) => /^\[(\d+)/.exec(line)?.[1] ?? [])
    expect(refsAt(650)).toEqual(['1', '4', '4', '5', '7', '9'])
    expect(refsAt(490)).toEqual(['7', '9'])
    expect(excerpts('', 490).at(-1)).toBe('No room for 4 more excerpts. Recall: [5] [4] [1] [2]')
  })

  test('never passes the limit', () => {
    const property = fc.property(
      fc.array(fc.integer({ min: 1, max: 900 }), { maxLength: 60 }),
      fc.integer({ min: 450, max: 9000 }),
      (sizes, limit) => {
        const rules = sizes.map((size, index) => `[${1e9 + index}] User: ${'x'.repeat(size)}`)
        const many = { briefing: ['## Rules and decisions', ...rules].join('\n'), ruleRefs: new Set<number>() }
        const { text, restored, leftOut } = droppedBy('', many, limit)
        expect(Math.max(text.length, steeringFor(many, limit).length)).toBeLessThanOrEqual(limit)
        expect(restored + leftOut).toBe(sizes.length)
      },
    )
    fc.assert(property, { seed: 5 })
  })
})
