import { STAND_IN_NOTE } from '../contenders/stand-in-model.js'
import { Dice } from '../conversations/dice.js'
import { heldOutSentences } from '../conversations/held-out.js'
import { agentTurn, chatTurn } from '../conversations/turns.js'
import { figure, print, table } from '../markdown.js'
import { PRICES } from './bill.js'
import { MIDDLEWARE, replay, SUMMARY_TOKENS, TRIGGER } from './replay.js'

const SCENARIOS = [
  { name: 'Agent', turn: agentTurn, turns: 60, window: 200_000 },
  { name: 'Agent that stops soon after its first compaction', turn: agentTurn, turns: 26, window: 200_000 },
  { name: 'Chat', turn: chatTurn, turns: 600, window: 32_000 },
]
const RULES = 20

const dollars = (amount: number) => `${amount < 0 ? '-' : ''}$${Math.abs(amount).toFixed(2)}`

export async function reportClients(): Promise<void> {
  print(
    '## The bill',
    `Generated conversations are replayed through each middleware, triggered at ${TRIGGER * 100}% of the window. ` +
      `A million tokens cost $${PRICES.input} as input, $${PRICES.cacheWrite} written to the cache, $${PRICES.cacheRead} ` +
      `read from it, and $${PRICES.output} as output. The cache never expires. With no compaction the window is ignored. ` +
      'The replies are the same in every run, so work that an agent would repeat after a compaction is not counted.',
    `LangChain keeps its default of 20 messages, and its summariser is billed, for up to ${figure(SUMMARY_TOKENS)} tokens of ` +
      `output. By default that sees only the last 4,000 tokens of what is dropped. ${STAND_IN_NOTE}`,
  )
  for (const { name, turn, turns, window } of SCENARIOS) {
    const dice = new Dice(turns)
    const say = heldOutSentences(dice)
    const rules = Array.from({ length: RULES }, say.rule)
    const byTurn = dice.shuffled(Array.from({ length: turns }, (_, index) => rules.slice(index, index + 1)))
    const conversation = byTurn.flatMap((turnRules) => turn(dice, say, turnRules))
    const rows: string[][] = []
    let whole: number | undefined
    for (const middleware of Object.keys(MIDDLEWARE)) {
      const { bill, claimed } = await replay(conversation, window, middleware)
      whole ??= bill.cached
      const last = bill.last.map(({ text }) => text).join('\n')
      rows.push([
        middleware,
        String(bill.rewrites),
        figure(bill.largest),
        dollars(bill.cached),
        dollars(whole - bill.cached) + (claimed === undefined ? '' : ` (reported ${dollars(claimed)})`),
        dollars(bill.uncached),
        `${rules.filter((rule) => last.includes(rule)).length} of ${RULES}`,
      ])
    }
    const requests = conversation.filter(({ role }) => role === 'assistant').length
    print(
      `### ${name}: ${figure(requests)} requests, window of ${figure(window)}`,
      table(
        ['', 'Compactions', 'Largest request', 'Bill', 'Saved', 'Bill with no cache', 'Rules in the last request'],
        rows,
      ),
    )
  }
}
