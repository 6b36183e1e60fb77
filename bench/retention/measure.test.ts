import { describe, expect, it } from 'vitest'
import { type Contender, WITHOUT_CONVERSION } from '../contenders/contender.js'
import { assistant, type Message, SYSTEM, toolCall, toolResult, user } from '../message.js'
import { credited, measure } from './measure.js'
import { inRounds } from './scenario.js'

const RULE = 'Leave the billing folder alone.'
const FACT = 'Job b42 is running.'
const BUDGET = 100

const turns = [RULE, 'Second.', 'Third.', 'Fourth.', 'Fifth.'].map((prompt, index) => [
  user(prompt),
  assistant('', [toolCall(`call_${index}`, 'Bash', { command: 'jobs' })]),
  toolResult(`call_${index}`, FACT),
])
const trial = { rounds: inRounds(SYSTEM, turns), probes: { rules: [RULE], openRequests: ['Fifth.'], facts: [FACT] } }

function runWith(shrink: (history: Message[]) => Message[] | 'refused') {
  const contender: Contender<Message> = {
    ...WITHOUT_CONVERSION,
    name: '',
    setup: '',
    compact: async (history) => shrink(history),
  }
  return measure(contender, trial, BUDGET)
}

describe('the retention measure', () => {
  it('finds everything in an untouched history, but gives no credit over the budget', async () => {
    const run = await runWith((history) => history)
    expect(run).toMatchObject({ found: trial.probes, withinBudget: false, validPairs: true })
    expect(credited(run, 'rules')).toBe(0)
  })

  it('sees that keeping the last turn loses the rule', async () => {
    const run = await runWith((history) => history.slice(-3))
    expect(run).toMatchObject({ found: { rules: [] }, withinBudget: true, validPairs: true })
    expect(credited(run, 'openRequests')).toBe(1)
  })

  it('sees a result cut from its call', async () => {
    expect(await runWith((history) => history.slice(-1))).toMatchObject({ validPairs: false })
  })

  it('finds nothing after a refusal', async () => {
    const { refused, found } = await runWith(() => 'refused')
    expect({ refused, found }).toEqual({ refused: true, found: { rules: [], openRequests: [], facts: [] } })
  })
})
