import type { Command } from 'commander'
import { figure } from '../core/text/clip.js'
import { tokenCount } from './arguments.js'
import { type ConversationFlags, onConversation, withCurrent } from './current.js'
import { EXIT } from './exit-codes.js'
import { printJson } from './print.js'
import { forTerminal } from './receipt.js'

type Flags = ConversationFlags & { budget?: number; focus?: string; json?: true }

const briefing = (command: Command) =>
  onConversation(command)
    .option('--budget <tokens>', 'the most tokens of the briefing (default: 12,000)', tokenCount)
    .option('--focus <topic>', 'favour this topic in the room left after rules and owed work')
    .option('--json', 'give status, text and receipt as one object')

export function addResumeCommands(program: Command): void {
  briefing(program.command('resume'))
    .description('print the checked briefing, to start a new context on any host')
    .action((flags: Flags) => run(flags))
  briefing(program.command('fork'))
    .description('print the checked briefing of one thread')
    .argument('<thread>', "the thread's id, such as thread-42")
    .action((thread: string, flags: Flags) => run(flags, thread))
}

function run(flags: Flags, thread?: string): Promise<void> {
  return withCurrent(flags, async (store, id) => {
    const [{ resume }, { withSettings }] = await Promise.all([
      import('../service/resume.js'),
      import('../service/settings.js'),
    ])
    const result = await resume(store, id, withSettings({ budget: flags.budget, focus: flags.focus }), thread)
    const { refusal, tokensAfter, checks } = result.receipt
    if (flags.json) printJson(result)
    else if (!refusal) process.stdout.write(`${process.stdout.isTTY ? forTerminal(result.text) : result.text}\n`)
    process.exitCode = refusal ? EXIT.refused : EXIT.ok
    process.stderr.write(
      refusal
        ? `Refused: ${forTerminal(refusal.reason)}${refusal.budgetNeeded ? ` --budget ${refusal.budgetNeeded} would do.` : ''}\n`
        : `${figure(tokensAfter)} tokens, ${checks.length} checks passed.\n`,
    )
  })
}
