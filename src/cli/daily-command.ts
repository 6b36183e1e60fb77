import type { Command } from 'commander'
import { plural } from '../core/text/clip.js'
import type { DailyOptions } from '../service/daily.js'
import { withStore } from './open.js'

export function addDailyCommand(program: Command): void {
  program
    .command('daily')
    .description("write DAILY-SYNTHESIS.md across a day's conversations, and print its path")
    .option('--date <YYYY-MM-DD>', 'the day, in local time (default: today)')
    .option('--out <dir>', 'the folder to write in (default: the data folder)')
    .action(async (options: DailyOptions) => {
      const { writeDailySynthesis } = await import('../service/daily.js')
      const { document, conversations } = await withStore((store) => writeDailySynthesis(store, options))
      process.stderr.write(`${plural(conversations, 'conversation')}\n`)
      process.stdout.write(`${document}\n`)
    })
}
