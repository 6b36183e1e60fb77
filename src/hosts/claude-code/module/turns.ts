import type { PromptReply } from '../../../service/host/requests.js'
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
const SETTLING_MS = 3000
const FROM_THE_USER = ['composer', 'bridge', 'sdk']

let settling: Promise<unknown> | undefined
let ticks = 0
let hasGrown = false
let isTicking = false

/** A turn's end may make an offer, which the next message answers. A script can send that before the work is done. */
function turnSettled($: Engine): Promise<unknown> {
  return Promise.race([settling, $.clock.sleep(SETTLING_MS)])
}

async function hear($: Engine, { text, turnId }: PromptEvent): Promise<PromptReply> {
  await turnSettled($)
  return worker($)('hear', await sessionOf($), text, { ...(await stateOf($)), isMidTurn: turnId !== undefined })
}

export async function onPrompt($: Engine, e: PromptEvent, next: Next<'prompt.submit'>): Promise<unknown> {
  if (!FROM_THE_USER.includes(e.origin.kind)) return next(e)
  const isWordsAlone = !e.command && !e.attachments
  // No other message can be for Threadkeep, so no other waits for a worker that may be reading a long transcript.
  if (!isWordsAlone || !(compactionAskedIn(e.text)?.isAll || isPlainYes(e.text))) {
    // Even one that asks for nothing closes an offer.
    inBackground($, hear($, isWordsAlone ? e : { ...e, text: '' }))
    return next(e)
  }
  const { isHandled, notices, shouldCompact } = await hear($, e)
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
  await turnSettled($)
  const { notices, shouldCompact } = await worker($)('compactNow', await sessionOf($), args, await stateOf($))
  if (shouldCompact) startCompaction($)
  return { text: unsigned(notices.join('\n')), isTextDisplayOnly: true }
}

export function onTurnEnd($: Engine, lastReply: string): void {
  heard.isMidTurn = false
  settling = inBackground($, afterTurn($, lastReply))
  // Or a headless run would end before its last turn was stored.
  $.session.waitUntil(settling)
}

async function afterTurn($: Engine, lastReply: string): Promise<void> {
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
    await settling
    if (!heard.isMidTurn) act($, await worker($)('poll', await sessionOf($), await stateOf($)))
    else if (++ticks % TICKS_BETWEEN_SYNCS === 0) {
      await sync($)
      hasGrown = true
    }
    // From the timer, so that a run of one turn pays for no request that it would not wait for.
    if (hasGrown) inBackground($, observe($))
    hasGrown = false
  } finally {
    isTicking = false
  }
}
