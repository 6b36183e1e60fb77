import { type Command, Option } from 'commander'
import { tokenCount } from './arguments.js'
import { type ConversationFlags, onConversation, withCurrent } from './current.js'
import { EXIT } from './exit-codes.js'
import { complain, printJson, printLines } from './print.js'

type Flags = ConversationFlags & { model?: string[]; json?: true }

const collect = (value: string, earlier: string[] = []) => [...earlier, value]

export const modelOption = (more = '') =>
  new Option(
    '--model <name>',
    `such as anthropic/claude-opus-5-5${more} (default: the setting observerModel)`,
  ).argParser(collect)

/** Runs `action` with a signal that Ctrl-C aborts, so that the request that is out is given up in good order. */
async function interruptible<Result>(action: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const stop = new AbortController()
  const abort = () => stop.abort()
  process.once('SIGINT', abort)
  try {
    return await action(stop.signal)
  } finally {
    process.off('SIGINT', abort)
  }
}

export function addObserverCommands(program: Command): void {
  onConversation(program.command('observe'))
    .description('have a model read what is new and take notes, or show what that has cost')
    .addOption(modelOption('; several check one another'))
    .option('--status', 'call no model: only show progress, cost and failures')
    .option('--json', 'give the status as one object')
    .action(runObserve)

  onConversation(program.command('review'))
    .description('have models check the briefing against the log')
    .addOption(modelOption('; give it again for more reviewers'))
    .option(
      '--lens <name>',
      'completeness, consistency, clarity, claims or adversarial; give it again for more',
      collect,
    )
    .option('--budget <tokens>', 'the size of the briefing', tokenCount)
    .option('--json', 'give the review as one object')
    .action(runReview)
}

function runObserve(flags: Flags & { status?: true }): Promise<void> {
  return withCurrent(flags, async (store, id) => {
    const [{ observe, observerStatus }, { statusLines }, { refreshDocuments }] = await Promise.all([
      import('../service/observer/index.js'),
      import('./observer-lines.js'),
      import('../service/keep-current.js'),
    ])
    const { model } = flags
    if (!flags.status) {
      const onPass = ({ readTo, lastRef }: { readTo: number; lastRef: number }) =>
        void process.stderr.write(`Read to entry ${readTo} of ${lastRef}.\n`)
      const { notices } = await interruptible((signal) => observe(store, id, { model, signal, onPass, isByHand: true }))
      for (const notice of notices) complain(notice)
      if (notices.length > 0) process.exitCode = EXIT.fault
      await refreshDocuments(store, id)
    }
    const status = await observerStatus(store, id, { model })
    if (flags.json) printJson(status)
    else printLines(statusLines(status))
  })
}

function runReview(flags: Flags & { lens?: string[]; budget?: number }): Promise<void> {
  return withCurrent(flags, async (store, id) => {
    const [{ review }, { reviewLines }, { refreshDocuments }] = await Promise.all([
      import('../service/review.js'),
      import('./observer-lines.js'),
      import('../service/keep-current.js'),
    ])
    const lenses = flags.lens as import('../service/review.js').Lens[] | undefined
    const result = await review(store, id, { model: flags.model, lenses, budget: flags.budget })
    for (const { failure } of result.verdicts) if (failure) complain(failure)
    if (flags.json) printJson(result)
    else printLines(reviewLines(result))
    const isFaulty = result.verdicts.some(({ points }) => points.some(({ severity }) => severity !== 'low'))
    process.exitCode = isFaulty ? EXIT.refused : result.verdicts.some(({ failure }) => failure) ? EXIT.fault : EXIT.ok
    await refreshDocuments(store, id)
  })
}
