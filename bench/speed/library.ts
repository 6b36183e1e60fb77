import { countTokensApproximately } from 'langchain'
import { pruning } from '../contenders/ai-sdk.js'
import type { Contender } from '../contenders/contender.js'
import { contextEditing, summarising, trimming } from '../contenders/langchain.js'
import { threadkeep } from '../contenders/threadkeep.js'
import { figure, print, table } from '../markdown.js'
import type { Message } from '../message.js'
import { describeMix } from './histories.js'
import { type Task, timeInTurn } from './timing.js'

export const BUDGET = 12_000

const instant = { tokenCounter: countTokensApproximately, summarise: () => 'A summary.' }

const LINEAR: Contender[] = [
  threadkeep,
  pruning,
  summarising({ ...instant, name: 'LangChain summarizationMiddleware, input limit lifted', showsEverything: true }),
]
const QUADRATIC: Contender[] = [
  summarising({ ...instant, name: 'LangChain summarizationMiddleware', showsEverything: false }),
  trimming(countTokensApproximately),
  contextEditing,
]

const REPEATS = {
  // The compiler takes about a dozen calls to settle.
  often: { warmUps: 15, samples: 9 },
  thrice: { warmUps: 1, samples: 3 },
  once: { warmUps: 0, samples: 1 },
}

export async function reportLibrarySpeed(
  title: string,
  history: readonly Message[],
  quadraticPeers: 'thrice' | 'once' | 'never',
): Promise<void> {
  // Through a buffer, to have a flat string like one read from a file.
  const json = Buffer.from(JSON.stringify(history)).toString()
  const refusing = new Set<string>()
  const taskOf = (contender: Contender, repeats: keyof typeof REPEATS): Task & { name: string } => ({
    name: contender.name,
    ...REPEATS[repeats],
    prepare() {
      const input = contender.encode(JSON.parse(json))
      return async () => {
        if ((await contender.compact(input, BUDGET)) === 'refused') refusing.add(contender.name)
      }
    },
  })
  const tasks = [
    { name: 'JSON.parse', ...REPEATS.often, prepare: () => () => JSON.parse(json) },
    ...LINEAR.map((contender) => taskOf(contender, 'often')),
    ...(quadraticPeers === 'never' ? [] : QUADRATIC.map((contender) => taskOf(contender, quadraticPeers))),
  ]
  const times = await timeInTurn(tasks)
  const [parsing = Number.NaN, ours = Number.NaN] = times
  const rows = tasks.map(({ name }, index) => {
    const time = times[index] ?? Number.NaN
    return [refusing.has(name) ? `${name} (refused)` : name, ...[time, time / parsing, time / ours].map(figure)]
  })
  print(
    `### ${title}`,
    `${figure(history.length)} messages, ${figure(Buffer.byteLength(json) / 1e6)} MB: ${describeMix(history)}.`,
    table(['', 'ms', 'x JSON.parse', 'x Threadkeep'], rows),
  )
  if (quadraticPeers === 'never') print('The LangChain peers that take quadratic time run at this size with `--slow`.')
}
