import type { Command } from 'commander'
import { plural } from '../core/text/clip.js'
import { printLines } from './print.js'
import { databaseOption } from './serve-database.js'

export function addMoveCommand(program: Command): void {
  program
    .command('move')
    .description('copy the SQLite store to an empty PostgreSQL database, for several nodes to share')
    .addOption(databaseOption('the PostgreSQL URL').makeOptionMandatory())
    .option('--from <file>', 'the SQLite store (default: the one in the data folder)')
    .action(async ({ database, from }: { database: string; from?: string }) => {
      const [{ moveToPostgres }, { storeFile }] = [
        await import('../service/channels/move.js'),
        await import('../service/home.js'),
      ]
      const file = from ?? storeFile()
      const {
        conversations = 0,
        records = 0,
        compactions = 0,
        api_keys: keys = 0,
      } = await moveToPostgres(file, database)
      const counts = [
        plural(conversations, 'conversation'),
        plural(records, 'record'),
        plural(compactions, 'compaction'),
      ]
      printLines([
        `Copied ${counts.join(', ')} and ${plural(keys, 'key')}, with the settings and all else.`,
        `${file} is unchanged, and what is written there from now on is not copied.`,
        'Start each node with the same --database.',
      ])
    })
}
