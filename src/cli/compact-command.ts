import { type Command, InvalidArgumentError, Option } from 'commander'
import type { Compaction } from '../core/compaction/compact-conversation.js'
import { InputError } from '../core/input-error.js'
import { FORMAT_NAMES, type FormatName } from '../formats/format-name.js'
import type { ParsedText } from '../formats/index.js'
import { modelWindow } from '../service/model-window.js'
import type { CompactOptions } from '../service/options.js'
import { tokenCount } from './arguments.js'
import { withCurrent } from './current.js'
import { EXIT } from './exit-codes.js'
import { refuseToOverwrite, writeOutput } from './files.js'
import { resolveConversation } from './open.js'
import { formatReceipt, formatSkipped, forTerminal } from './receipt.js'

interface Flags {
  conversation?: string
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

function share(value: string): number {
  if (!(Number(value) > 0 && Number(value) < 1))
    throw new InvalidArgumentError('Give a number strictly between 0 and 1, such as 0.3.')
  return Number(value)
}

export function addCompactCommand(program: Command): void {
  program
    .command('compact')
    .description('replace the older part of a conversation with a checked briefing')
    .argument('[file]', "a message list, request body or agent's transcript; - for standard input")
    .addOption(
      new Option('-c, --conversation <id>', 'compact a stored conversation, and record that').conflicts('format'),
    )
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

interface Outcome {
  result: Compaction
  format: string
  skipped: ParsedText['skipped']
  /** The result in the input's layout: a value for each line. */
  records: unknown[]
}

async function compactFile(file: string, options: CompactOptions, { format, out }: Flags): Promise<Outcome> {
  const [{ compactConversation }, { settingsOf }, { readSource }] = await Promise.all([
    import('../core/compaction/compact-conversation.js'),
    import('../service/options.js'),
    import('./read-source.js'),
  ])
  const settings = settingsOf(options)
  const { source, layout, skipped } = await readSource(file, format)
  if (out !== undefined) refuseToOverwrite(file, out)
  const result = compactConversation(source, settings)
  const records = layout === 'lines' ? result.messages : [source.wrap(result.messages)]
  return { result, format: source.format, skipped, records }
}

async function compactInStore(idOrPrefix: string, options: CompactOptions): Promise<Outcome> {
  const { compactStored } = await import('../service/stored-compact.js')
  const { withSettings } = await import('../service/settings.js')
  return withCurrent({ conversation: idOrPrefix }, async (store, id) => {
    const { format } = await resolveConversation(store, id)
    const result = await compactStored(store, id, withSettings(options))
    return { result, format, skipped: [], records: [result.messages] }
  })
}

async function outcomeOf(file: string | undefined, flags: Flags): Promise<Outcome> {
  const { budget, minReduction, focus, conversation } = flags
  const options = { budget, minReduction, focus, window: await windowOf(flags) }
  if (file !== undefined && conversation === undefined) return compactFile(file, options, flags)
  if (file === undefined && conversation !== undefined) return compactInStore(conversation, options)
  throw new InputError('Give either a file or --conversation.')
}

async function run(file: string | undefined, flags: Flags): Promise<void> {
  const { out } = flags
  const { result, format, skipped, records } = await outcomeOf(file, flags)

  const onTerminal = out === undefined && process.stdout.isTTY
  const serialised = (): string => {
    if (flags.json) return `${JSON.stringify({ ...result, receipt: { ...result.receipt, format, skipped } })}\n`
    if (flags.text || onTerminal) return `${onTerminal ? forTerminal(result.text) : result.text}\n`
    return records.map((record) => `${JSON.stringify(record)}\n`).join('')
  }
  process.exitCode = result.status === 'refused' ? EXIT.refused : EXIT.ok
  if (out !== undefined) await writeOutput(out, serialised())
  // A person needs the reason for a refusal, not their whole conversation back.
  else if (!(onTerminal && !flags.json && result.status === 'refused')) process.stdout.write(serialised())
  process.stderr.write(formatSkipped(skipped) + formatReceipt(result, format, process.stderr))
}
