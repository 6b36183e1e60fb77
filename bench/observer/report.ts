import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { textTokens } from '../../src/core/tokens/text-tokens.js'
import { costOf, priceList } from '../../src/service/observer/cost.js'
import { observerStatus } from '../../src/service/observer/index.js'
import { figure, percent, print, table } from '../markdown.js'
import { billedIn } from './billed.js'
import { replay } from './replay.js'
import { standInReply } from './stand-in.js'

/** What each reply is billed at, reasoning included. A model's real replies to these prompts had about 500 tokens of text. */
const OUTPUT_TOKENS = 2000
/** A Claude tokenizer counts more than the estimate does. */
const INPUT_SCALE = 1.3

interface Measured {
  group: string
  calls: number
  cost: number
  billed: number
  /** The conversation's cost as the observer estimates it, which the cap is a share of. */
  estimated: number
  read: number
  entries: number
}

async function measure(path: string): Promise<Omit<Measured, 'group'> | undefined> {
  const lines = readFileSync(path, 'utf8').trimEnd().split('\n')
  const replayed = await replay(lines, (request) => {
    const input = Math.round(INPUT_SCALE * textTokens(request.system + request.prompt))
    return { text: standInReply(request), usage: { input, output: OUTPUT_TOKENS } }
  })
  if (!replayed) return undefined
  const { store, id, live, model } = replayed
  const { cost, readTo, lastRef } = await observerStatus(store, id, { live, home: dirname(path) })
  await store.close()
  const prices = (await priceList([model])).of(model)
  const total = (usages: Parameters<typeof costOf>[0][]) =>
    usages.reduce((sum, usage) => sum + costOf(usage, prices), 0)
  const [spent, billed] = [total(cost.spending), total(billedIn(lines))]
  const calls = cost.spending.reduce((sum, each) => sum + each.calls, 0)
  const estimated = cost.share > 0 ? spent / cost.share : (cost.mainDollars ?? 0)
  return billed > 0 ? { calls, cost: spent, billed, estimated, read: readTo, entries: lastRef } : undefined
}

function row(name: string, runs: readonly Measured[]): string[] {
  const sum = (field: Exclude<keyof Measured, 'group'>) => runs.reduce((total, run) => total + run[field], 0)
  const shares = runs.map(({ cost, billed }) => cost / billed).sort((a, b) => a - b)
  return [
    name,
    figure(runs.length),
    figure(sum('calls')),
    percent(sum('read'), sum('entries')),
    ...[sum('cost') / sum('billed'), shares[shares.length >> 1] ?? 0, shares.at(-1) ?? 0].map((share) =>
      share.toFixed(3),
    ),
    (sum('estimated') / sum('billed')).toFixed(2),
  ]
}

export async function reportObserver(folder?: string): Promise<void> {
  if (!folder) return print('Give a folder of Claude Code, Codex or pi transcripts: npm run bench -- observer FOLDER')
  const runs: Measured[] = []
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.jsonl'))
  for (const file of files.sort()) {
    const run = await measure(join(folder, file)).catch((error: Error) => console.error(`${file}: ${error.message}`))
    if (run) runs.push({ ...run, group: dirname(file) })
  }
  const groups = [...new Set(runs.map(({ group }) => group))]
  print(
    "## The observer's cost",
    `Each transcript is replayed with the observer's real requests, at its own model's list prices, and compared with the usage that it records. No model is called: each reply is billed at ${figure(OUTPUT_TOKENS)} tokens, and each request uncached, at ${INPUT_SCALE} times its estimate.`,
    table(
      [
        'Folder',
        'Transcripts',
        'Calls',
        'Entries read',
        'Share of cost',
        'Median',
        'Most',
        'Estimated / recorded cost',
      ],
      [
        ...groups.map((group) =>
          row(
            group,
            runs.filter((run) => run.group === group),
          ),
        ),
        row('All', runs),
      ],
    ),
  )
}
