import { pruning } from '../contenders/ai-sdk.js'
import { figure, print, table } from '../markdown.js'
import type { Message } from '../message.js'
import { agentTurns, historyOf } from './histories.js'
import { BUDGET } from './library.js'
import { timeInTurn } from './timing.js'

const BUILT = new URL('../../dist/ai-sdk.js', import.meta.url)
const { threadkeep }: typeof import('../../src/ai-sdk.js') = await import(BUILT.href)

const REPEATS = { warmUps: 15, samples: 15 }
const model = { modelId: 'instant', doGenerate: async () => ({ content: [], usage: undefined }) }

/** A model's prompt has parts where the app's messages may have plain text. */
const promptOf = (messages: readonly Message[]) =>
  pruning
    .encode(messages)
    .map((each) =>
      typeof each.content === 'string' && each.role !== 'system'
        ? { ...each, content: [{ type: 'text', text: each.content }] }
        : each,
    )

async function measure(tokens: number): Promise<string[]> {
  const turns = agentTurns()
  const history = historyOf({ [Symbol.iterator]: () => ({ next: () => turns.next() }) }, tokens)
  const middleware = threadkeep({ trigger: 140_000, budget: BUDGET, conversation: String(tokens) })
  const send = (prompt: object[]) => middleware.wrapGenerate({ params: { prompt }, model })
  await send(promptOf(history))
  const [ours = 0, pruned = 0] = await timeInTurn([
    {
      ...REPEATS,
      prepare() {
        history.push(...turns.next().value)
        const prompt = promptOf(history)
        return () => send(prompt)
      },
    },
    {
      ...REPEATS,
      prepare() {
        const messages = pruning.encode(history)
        return () => pruning.compact(messages, BUDGET)
      },
    },
  ])
  return [figure(tokens), figure(ours), figure(pruned), figure(ours / pruned)]
}

export async function reportNextTurn(): Promise<void> {
  print(
    '### One more turn',
    'The AI SDK middleware is handed a history that it has cut before, with a turn added. It writes no new briefing.',
    table(
      ['Tokens', 'Threadkeep, ms', '`pruneMessages`, ms', 'Ratio'],
      [await measure(200_000), await measure(2_000_000)],
    ),
  )
}
