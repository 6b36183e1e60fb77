import { type Ask, WorkerLink } from '../../hook/worker-link.js'
import type { Engine } from './engine.js'
import { WORKER } from './launch.js'

let link: WorkerLink | undefined

export const isWorkerAlive = (): boolean => link?.hasEnded === false

/** Asks the worker, which starts now if there is none. Claude Code ends it with the session. */
export function worker($: Engine): Ask {
  if (!link || link.hasEnded) link = startWorker($)
  return link.ask
}

function startWorker($: Engine): WorkerLink {
  const opening = $.process.open({ argv: WORKER })
  // A worker that cannot be written to has ended, which the reader below reports.
  const started = new WorkerLink((text) => opening.then(({ token }) => $.process.send({ token, text })).catch(() => {}))
  const read = async () => {
    const { token } = await opening
    for (;;) {
      const piece = await $.process.read({ token })
      if ('exit' in piece) return piece.exit.signal ?? `exit code ${piece.exit.code}`
      started.receive(piece.stream, piece.text)
    }
  }
  read()
    .catch(String)
    .then((how) => started.end(how))
  return started
}
