import { existsSync, statSync } from 'node:fs'
import type { Command } from 'commander'
import { EXIT } from './exit-codes.js'
import { readInput } from './files.js'
import { isTranscriptsFault, withStore } from './open.js'
import { complain } from './print.js'
import { formatSkipped } from './receipt.js'

export function addIngestCommand(program: Command): void {
  program
    .command('ingest')
    .description('store conversations, write their live documents, and print their ids')
    .argument('<files...>', "agents' transcripts, message lists or request bodies")
    .option('--out <dir>', 'write the live documents here, not in the data folder')
    .action(run)
}

/** The common reader words best what is wrong with the file itself, such as its absence or its encoding. */
async function causeOf(file: string, error: Error): Promise<string> {
  const cause = `${file}: ${error.message}`
  if (file === '-' || (existsSync(file) && !statSync(file).isFile())) return cause
  return readInput(file).then(
    () => cause,
    (plainer: Error) => plainer.message,
  )
}

async function run(files: string[], { out }: { out?: string }): Promise<void> {
  const { ingestFile } = await import('../service/ingest/ingest-file.js')
  await withStore(async (store) => {
    for (const file of files) {
      try {
        for await (const { info, skipped, unfinishedLine: line } of ingestFile(store, file, out)) {
          process.stderr.write(formatSkipped(line ? [...skipped, { line, reason: 'it is cut short' }] : skipped))
          process.stdout.write(`${info.id}\n`)
        }
      } catch (error) {
        if (!isTranscriptsFault(error)) throw error
        complain(await causeOf(file, error))
        process.exitCode = EXIT.badInput
      }
    }
  })
}
