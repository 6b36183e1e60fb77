import { pruning } from '../contenders/ai-sdk.js'
import type { Contender } from '../contenders/contender.js'
import { contextEditing, summarising, trimming } from '../contenders/langchain.js'
import { countExactly } from '../contenders/langchain-messages.js'
import { leadingSentences, STAND_IN_NOTE } from '../contenders/stand-in-model.js'
import { threadkeep } from '../contenders/threadkeep.js'
import { figure, list, percent, print, table } from '../markdown.js'
import { median, sum } from '../numbers.js'
import { tokensOf } from '../tokens.js'
import { folderScenario } from './folder.js'
import { generatedScenarios } from './generated.js'
import { credited, measure, type Run } from './measure.js'
import { type Probes, ROUNDS, type Scenario } from './scenario.js'

const CONTENDERS: Contender[] = [
  threadkeep,
  trimming(countExactly),
  summarising({
    name: 'LangChain summarizationMiddleware (stand-in model)',
    tokenCounter: countExactly,
    summarise: leadingSentences,
    showsEverything: true,
  }),
  contextEditing,
  pruning,
]

const METHOD =
  'Each round compacts the last output plus new messages. Rules, the open request and facts count where the last ' +
  'output holds them word for word. A run that is refused, or over the budget by exact o200k count, in any round is ' +
  'credited with nothing; brackets show what was there regardless of size. The peers that accept a token counter are ' +
  'given that exact one. Tokens and time (all rounds together) are medians.'

const COLUMNS: [title: string, cell: (runs: Run[]) => string][] = [
  ['Rules', (runs) => kept(runs, 'rules')],
  ['Open request', (runs) => kept(runs, 'openRequests')],
  ['Facts', (runs) => kept(runs, 'facts')],
  ['Final tokens', (runs) => figure(median(runs.map((run) => run.finalTokens)))],
  ['Within budget', (runs) => share(runs, 'withinBudget')],
  ['Refused', (runs) => share(runs, 'refused')],
  ['Valid pairs', (runs) => share(runs, 'validPairs')],
  ['ms', (runs) => figure(median(runs.map((run) => run.milliseconds)))],
]

const share = (runs: Run[], flag: 'withinBudget' | 'refused' | 'validPairs') =>
  percent(runs.filter((run) => run[flag]).length, runs.length)

function kept(runs: Run[], kind: keyof Probes): string {
  const planted = sum(runs.map((run) => run.probes[kind].length))
  if (planted === 0) return 'n/a'
  const inBudget = sum(runs.map((run) => credited(run, kind)))
  const atAnySize = sum(runs.map((run) => run.found[kind].length))
  return percent(inBudget, planted) + (atAnySize > inBudget ? ` (${percent(atAnySize, planted)})` : '')
}

async function reportScenario({ title, description, budget, trials }: Scenario): Promise<void> {
  const results = CONTENDERS.map((contender) => ({ contender, runs: [] as Run[] }))
  const sizes: { all: number; user: number }[] = []
  for (const trial of trials) {
    const messages = trial.rounds.flat()
    sizes.push({ all: tokensOf(messages), user: tokensOf(messages.filter(({ role }) => role === 'user')) })
    for (const { contender, runs } of results) runs.push(await measure(contender, trial, budget))
  }
  if (sizes.length === 0) return print(`### ${title}`, 'No conversation could be used.')
  const typical = (part: 'all' | 'user') => figure(median(sizes.map((size) => size[part])))
  print(
    `### ${title}, budget ${figure(budget)}`,
    `Conversations: ${sizes.length}, with a median of ${typical('all')} tokens, ${typical('user')} of them the user's. ${description}`,
    table(
      ['Contender', ...COLUMNS.map(([heading]) => heading)],
      results.map(({ contender, runs }) => [contender.name, ...COLUMNS.map(([, cell]) => cell(runs))]),
    ),
  )
}

async function reportFolder(folder: string): Promise<void> {
  const skipped = new Map<string, string[]>()
  await reportScenario(folderScenario(folder, (file, why) => skipped.set(why, [...(skipped.get(why) ?? []), file])))
  const named = (files: string[]) =>
    files.slice(0, 3).join(', ') + (files.length > 3 ? ` and ${files.length - 3} more` : '')
  if (skipped.size > 0) print('Skipped:', list([...skipped].map(([why, files]) => `${why}: ${named(files)}`)))
}

export async function reportRetention(folder?: string): Promise<void> {
  const setups = list(CONTENDERS.map(({ name, setup }) => `**${name}.** ${setup}`))
  print(`## Retention over ${ROUNDS} rounds`, METHOD, setups, STAND_IN_NOTE)
  if (folder !== undefined) return reportFolder(folder)
  for (const scenario of generatedScenarios()) await reportScenario(scenario)
}
