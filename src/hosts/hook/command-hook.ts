// What Claude Code's and Codex's command hooks share. The host waits for some of them on every turn, so they load
// little, and leave the store to a worker.
import { readFileSync } from 'node:fs'
import { type Fields, isFields, parseJson, string } from '../../formats/json.js'
import { capsuleFor } from '../../service/host/capsule-for.js'
import { reasonOf } from '../../service/host/notices.js'
import { leave, take } from '../../service/host/outbox.js'
import type { HostState, RepairRequest, TurnEnd, TurnReply } from '../../service/host/requests.js'
import { conversationId, type SessionRef } from '../../service/host/session-ref.js'
import { hearPrompt } from '../../service/now/mailbox.js'
import type { Ask } from './worker-link.js'

/** A string is printed as it is. */
export type HookOutput = Fields | string | undefined

const BY_HAND = 'Type /compact to finish: a command hook cannot start a compaction.'

/** Answers the event on standard input. A failure is shown to the user, and never stops the host. */
export async function runCommandHook(
  host: SessionRef['host'],
  answer: (event: Fields, ref: SessionRef) => Promise<HookOutput>,
): Promise<void> {
  let output: HookOutput
  try {
    const event = parseJson(readFileSync(0, 'utf8'))
    if (!isFields(event) || typeof event.session_id !== 'string') throw new Error('Its input is not a hook event.')
    output = await answer(event, { host, sessionId: event.session_id, transcript: string(event.transcript_path) ?? '' })
  } catch (error) {
    output = { systemMessage: `Threadkeep's hook failed. ${reasonOf(error)}` }
  }
  if (output) process.stdout.write(typeof output === 'string' ? output : JSON.stringify(output))
}

/** Talks to the worker that serves this host's hooks. */
export async function withWorker<Result>(action: (ask: Ask) => Promise<Result>): Promise<Result> {
  const { connectToWorker } = await import('./connect.js')
  const { ask, close } = await connectToWorker()
  return action(ask).finally(close)
}

/** Has the host compact, where it offers a way. False where it did not. */
export type StartCompaction = (ref: SessionRef) => Promise<boolean>

async function actOn(
  { notices, shouldCompact }: TurnReply,
  ref: SessionRef,
  start?: StartCompaction,
): Promise<string[]> {
  return shouldCompact && !(await start?.(ref)) ? [...notices, BY_HAND] : notices
}

function outputOf(hookEventName: string, systemMessage?: string, additionalContext?: string): HookOutput {
  const hookSpecificOutput = additionalContext ? { hookEventName, additionalContext } : undefined
  return systemMessage || hookSpecificOutput ? { systemMessage, hookSpecificOutput } : undefined
}

/** UserPromptSubmit. Leave `text` out where the message is not the user's, or something else has heard it. */
export async function onPrompt(
  ref: SessionRef,
  text?: string,
  state?: HostState,
  start?: StartCompaction,
): Promise<HookOutput> {
  const id = conversationId(ref)
  const request = text === undefined ? undefined : hearPrompt(id, text)
  if (request) {
    const reply = await withWorker((ask) => ask('compactAsAsked', ref, request, state))
    return { decision: 'block', reason: [take(id, 'notices') ?? [], await actOn(reply, ref, start)].flat().join('\n') }
  }
  // A capsule is taken either way: if no compaction followed it, this turn makes it stale.
  const [capsule, isCompacted] = [capsuleFor(id), take(id, 'compacted') !== undefined]
  return outputOf('UserPromptSubmit', take(id, 'notices'), isCompacted ? capsule : undefined)
}

/** Stop, in the background. What there is to tell waits for the next prompt. */
export async function onTurnEnd(ref: SessionRef, state: TurnEnd, start?: StartCompaction): Promise<undefined> {
  const reply = await withWorker((ask) => ask('turnEnded', ref, { ...state, isShownLate: true }))
  leave(conversationId(ref), 'notices', await actOn(reply, ref, start))
}

/** Lets the next prompt have the resume capsule. */
export const noteCompaction = (ref: SessionRef): undefined => void leave(conversationId(ref), 'compacted', ['yes'])

/** SessionStart, after the host's own compaction. */
export async function onCompacted(ref: SessionRef, request: RepairRequest): Promise<HookOutput> {
  noteCompaction(ref)
  const { text, notice } = await withWorker((ask) => ask('repair', ref, request))
  return outputOf('SessionStart', notice, text)
}
