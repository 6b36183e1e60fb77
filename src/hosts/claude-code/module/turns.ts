import { compactionAskedIn, isPlainYes } from '../../../service/now/prose.js'
import type { Engine, Next, PromptEvent } from './engine.js'
import { observe } from './observer.js'
import {
  act,
  heard,
  inBackground,
  lastRowWritten,
  measureWindow,
  sessionOf,
  startCompaction,
  stateOf,
  unsigned,
} from './session.js'
import { isWorkerAlive, worker } from './worker.js'

export const TICK_MS = 1000
const TICKS_BETWEEN_SYNCS = 5
const FROM_THE_USER = ['composer', 'bridge', 'sdk']

let ticks = 0
let hasGrown = false
let isTicking = false

export async function onPrompt($: Engine, e: PromptEvent, next: Next<'prompt.submit'>): Promise<unknown> {
  if (!FROM_THE_USER.includes(e.origin.kind) || e.command || e.attachments) return next(e)
  const [session, state] = await Promise.all([sessionOf($), stateOf($)])
  const hearing = worker($)('hear', session, e.text, { ...state, isMidTurn: e.turnId !== undefined })
  // No other message can be for Threadkeep, so no other waits for a worker that may be reading a long transcript.
  if (!compactionAskedIn(e.text)?.isAll && !isPlainYes(e.text)) {
    inBackground($, hearing)
    return next(e)
  }
  const { isHandled, notices, shouldCompact } = await hearing
  if (!isHandled) return next(e)
  if (shouldCompact) startCompaction($)
  if (e.origin.kind === 'composer') takeBack($, e.text)
  return { drop: notices.join('\n') }
}

/** The terminal soon puts a dropped message back in the prompt box, from where a "yes" could reach the agent by mistake. */
function takeBack($: Engine, text: string): void {
  const clear = async () => (await $.prompt.read()).text.trim() === text.trim() && $.prompt.fill({ text: '' })
  for (const delay of [50, 400]) $.clock.after(delay, () => inBackground($, clear()))
}

export async function onCompactNow($: Engine, { args }: { args: string }): Promise<unknown> {
  const { notices, shouldCompact } = await worker($)('compactNow', await sessionOf($), args, await stateOf($))
  if (shouldCompact) startCompaction($)
  return { text: unsigned(notices.join('\n')), isTextDisplayOnly: true }
}

export async function afterTurn($: Engine, lastReply: string): Promise<void> {
  const [session, awaited] = await Promise.all([sessionOf($), lastRowWritten($)])
  await measureWindow($)
  act($, await worker($)('turnEnded', session, { ...(await stateOf($)), awaited, lastReply }))
  hasGrown = true
}

export async function sync($: Engine): Promise<void> {
  act($, await worker($)('sync', await sessionOf($), await stateOf($)))
}

/** In a turn it keeps the ledger current. Between turns it listens for `threadkeep now`. */
export async function tick($: Engine): Promise<void> {
  if (isTicking || !isWorkerAlive()) return
  isTicking = true
  try {
    if (!heard.isMidTurn) act($, await worker($)('poll', await sessionOf($), await stateOf($)))
    else if (++ticks % TICKS_BETWEEN_SYNCS === 0) {
      await sync($)
      hasGrown = true
    }
    // From the timer, since a headless run would not exit while a model call from a turn's hook is out.
    if (hasGrown) inBackground($, observe($))
    hasGrown = false
  } finally {
    isTicking = false
  }
}
