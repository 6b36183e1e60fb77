import { type Command, InvalidArgumentError, Option } from 'commander'
import { compactConversation } from '../core/compaction/compact-conversation.js'
import { InputError } from '../core/input-error.js'
import { FORMAT_NAMES, type FormatName, parseText, readConversation } from '../formats/index.js'
import { modelWindow } from '../service/model-window.js'
import { settingsOf } from '../service/options.js'
import { EXIT } from './exit-codes.js'
import { readInput, refuseToOverwrite, writeOutput } from './files.js'
import { formatReceipt, formatSkipped, forTerminal } from './receipt.js'

interface Flags {
  budget?: number
  minReduction?: number
  model?: string
  window?: number
  focus?: string
  format?: FormatName
  out?: string
  json?: true
  text?: true
}

function tokenCount(value: string): number {
  const [, digits, thousands] = /^(\d{1,3}(?:[,_]\d{3}){1,2}|\d{1,9})(k?)$/i.exec(value) ?? []
  const count = Number(digits?.replace(/[,_]/g, '')) * (thousands ? 1000 : 1)
  if (!(count > 0)) throw new InvalidArgumentError('Give a whole number of tokens above 0, such as 8000 or 8k.')
  return count
}

function share(value: string): number {
  if (!(Number(value) > 0 && Number(value) < 1))
    throw new InvalidArgumentError('Give a number strictly between 0 and 1, such as 0.3.')
  return Number(value)
}

export function addCompactCommand(program: Command): void {
  program
    .command('compact')
    .description('replace the older part of a conversation with a checked briefing')
    .argument('<file>', "a message list, request body or agent's transcript; - for standard input")
    .option(
      '--budget <tokens>',
      'the most tokens of output (default: system messages + a quarter of the window, 12,000 at most)',
      tokenCount,
    )
    .option('--min-reduction <share>', 'refuse unless the output is this much smaller (default: 0.3)', share)
    .option('--model <name>', "take the window from this model's catalogue entry")
    .option('--window <tokens>', 'the context window, for a model that the catalogue lacks', tokenCount)
    .option('--focus <topic>', 'favour this topic in the room left after rules and owed work')
    .addOption(new Option('--format <name>', 'override recognition by shape').choices(FORMAT_NAMES))
    .option('--out <file>', 'write the result here, not to standard output')
    .option('--json', 'give status, messages, text, ledger and receipt as one object')
    .addOption(new Option('--text', 'give plain text (the default on a terminal)').conflicts('json'))
    .addHelpText('after', '\nExit codes: 0 compacted or unchanged, 2 bad input, 3 refused, 1 any other fault.')
    .action(run)
}

async function windowOf({ window, model, budget }: Flags): Promise<number | undefined> {
  if (window !== undefined || model === undefined) return window
  const known = await modelWindow(model)
  if (known === undefined && budget === undefined)
    throw new InputError(`The window of the model "${model}" is not known. Give --window or --budget.`)
  return known
}

async function run(file: string, flags: Flags): Promise<void> {
  const { budget, minReduction, focus, format, out } = flags
  const settings = settingsOf({ budget, minReduction, focus, window: await windowOf(flags) })
  const { value, layout, skipped } = parseText(await readInput(file))
  if (out !== undefined) refuseToOverwrite(file, out)
  const source = readConversation(value, format)
  const result = compactConversation(source, settings)

  const onTerminal = out === undefined && process.stdout.isTTY
  const serialised = (): string => {
    if (flags.json)
      return `${JSON.stringify({ ...result, receipt: { ...result.receipt, format: source.format, skipped } })}\n`
    if (flags.text || onTerminal) return `${onTerminal ? forTerminal(result.text) : result.text}\n`
    const records = layout === 'lines' ? result.messages : [source.wrap(result.messages)]
    return records.map((record) => `${JSON.stringify(record)}\n`).join('')
  }
  process.exitCode = result.status === 'refused' ? EXIT.refused : EXIT.ok
  if (out !== undefined) await writeOutput(out, serialised())
  // A person needs the reason for a refusal, not their whole conversation back.
  else if (!(onTerminal && !flags.json && result.status === 'refused')) process.stdout.write(serialised())
  process.stderr.write(formatSkipped(skipped) + formatReceipt(result, source.format, process.stderr))
}
