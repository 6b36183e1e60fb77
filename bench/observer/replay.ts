import { appendFileSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { FileFeed } from '../../src/service/ingest/file-feed.js'
import { Ingester } from '../../src/service/ingest/ingester.js'
import { LiveFold } from '../../src/service/ingest/live-fold.js'
import { applyReply, type ModelReply, nextRequest, type ObserverRequest } from '../../src/service/observer/index.js'
import { openStore } from '../../src/store/open.js'
import type { Store } from '../../src/store/store.js'

/** A plugin asks after every few tool results. */
const LINES_AT_A_TIME = 10

export interface Replayed {
  store: Store
  id: string
  live: LiveFold
  /** The conversation's own model, which the observer used too. */
  model: string
}

/**
 * Writes a transcript again, a few lines at a time, with the observer beside it as in a host that lends its model.
 * The replay stops where `answer` gives no reply. The caller closes the store.
 */
export async function replay(
  lines: readonly string[],
  answer: (request: ObserverRequest, live: LiveFold) => ModelReply | undefined,
  window?: number,
): Promise<Replayed | undefined> {
  const home = mkdtempSync(join(tmpdir(), 'threadkeep-observer-'))
  const [file, store] = [join(home, 'transcript.jsonl'), await openStore(':memory:')]
  appendFileSync(file, '')
  const ingester = new Ingester(store, new FileFeed(file))
  let replayed: Replayed | undefined
  try {
    for (let at = 0; at < lines.length; at += LINES_AT_A_TIME) {
      appendFileSync(file, `${lines.slice(at, at + LINES_AT_A_TIME).join('\n')}\n`)
      const stored = await ingester.sync()
      if (stored.status !== 'stored' || stored.cursor.model === undefined) continue
      const [{ id }, { model }] = [stored.info, stored.cursor]
      const live = replayed?.live ?? new LiveFold(store, id)
      replayed = { store, id, live, model }
      const next = () => nextRequest(store, id, { model, home, live, window })
      for (let request = await next(); request; request = await next()) {
        const reply = answer(request, live)
        if (reply === undefined) return replayed
        await applyReply(store, id, request.ticket, reply, { live })
      }
    }
    if (replayed) await replayed.live.catchUp()
    else await store.close()
    return replayed
  } finally {
    rmSync(home, { recursive: true, force: true })
  }
}
