import { existsSync } from 'node:fs'
import type { Command } from 'commander'
import { oneLine, plural } from '../core/text/clip.js'
import type { WatchEvent } from '../service/watch/watch-event.js'
import { withStore } from './open.js'
import { complain } from './print.js'

export function addWatchCommand(program: Command): void {
  program
    .command('watch')
    .description("follow agents' transcripts, and keep their live documents current")
    .argument('[paths...]', "transcripts, or folders of them (default: each host's own folder)")
    .option('--out <dir>', 'write the live documents here, not in the data folder')
    .action(run)
}

const say = (line: string) => process.stdout.write(`${oneLine(line)}\n`)

function tell(event: WatchEvent): void {
  if (event.kind === 'following') say(`${event.id}: ${event.document}`)
  else if (event.kind === 'flag') say(`${event.id}: ${event.flag.kind} (${event.flag.severity}): ${event.flag.text}`)
  else if (event.kind === 'question') say(`${event.id}: question: ${event.question}`)
  else if (event.kind === 'problem') complain(event.source ? `${event.source}: ${event.message}` : event.message)
  else {
    const [first, ...others] = event.skipped
    const more = others.length > 0 ? `, and ${plural(others.length, 'more line')}` : ''
    complain(`${event.source}: skipped line ${first?.line}: ${first?.reason}${more}`)
  }
}

async function run(paths: string[], { out }: { out?: string }): Promise<void> {
  const stop = new AbortController()
  // A second signal finds no handler, and ends the process at once.
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort())
  const { hostPlaces, latestDocument, namedPlace, RECENT_HOURS, storeFile, Watcher } = await import(
    '../service/watch/index.js'
  )
  const places = paths.length > 0 ? paths.map(namedPlace) : hostPlaces()
  await withStore(async (store) => {
    const document = await latestDocument(out)
    for (const { path } of places) say(`Watching ${path}${existsSync(path) ? '' : ' (not there yet)'}`)
    say(`In a folder, a transcript that has been idle for over ${RECENT_HOURS} hours is read only when it changes.`)
    say(`Live document of the last active conversation: ${document}`)
    await new Watcher({ store, storeFile: storeFile(), places, out, tell }).run(stop.signal)
  })
}
