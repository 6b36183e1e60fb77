import { reasonOf } from '../../../service/host/notices.js'
import type { Awaited, HostState, TurnReply } from '../../../service/host/requests.js'
import type { SessionRef } from '../../../service/host/session-ref.js'
import type { Engine } from './engine.js'

/** What the hooks have heard of the main conversation. */
export const heard: Pick<HostState, 'jobs' | 'window'> & { isMidTurn: boolean } = { isMidTurn: false }

/** Asked each time, since /clear and /resume change the session under a running module. */
export async function sessionOf($: Engine): Promise<SessionRef> {
  const [sessionId, { transcriptPath }] = await Promise.all([$.session.id(), $.session.info()])
  return { host: 'claude-code', sessionId, transcript: transcriptPath }
}

export async function stateOf($: Engine): Promise<HostState> {
  const { context } = await $.session.usage()
  return { ...heard, contextTokens: context.tokens, window: heard.window ?? context.window }
}

/** The host may compact well short of the model's window, and pressure is a share of the room that there really is. */
export async function measureWindow($: Engine): Promise<void> {
  heard.window = (await $.session.usage({ breakdown: 'summary' })).context.breakdown?.rawMaxTokens
}

export const rowWritten = (id: string | undefined): Awaited => ({ mark: id && `"uuid":"${id}"` })

export async function lastRowWritten($: Engine): Promise<Awaited> {
  return rowWritten((await $.session.messages({ last: 1 }))[0]?.uuid)
}

/** `$.session.compact()` would skip this plugin's own hook, and a command cannot be run from inside a hook. */
export function startCompaction($: Engine): void {
  $.clock.after(0, () => inBackground($, $.command.run({ command: 'compact' })))
}

/** The host puts the plugin's name in front of what it shows. */
export const unsigned = (notice: string): string => notice.replace(/^Threadkeep:? /, '')

export function tell($: Engine, notice: string): void {
  $.ui.log(unsigned(notice))
}

export function act($: Engine, { notices, shouldCompact }: TurnReply): void {
  for (const notice of notices) tell($, notice)
  if (shouldCompact) startCompaction($)
}

const told = new Set<string>()

/** Lets work go on behind the host's back, and tells of each fault once. */
export function inBackground($: Engine, work: Promise<unknown>): Promise<unknown> {
  return work.catch((error) => {
    const notice = `Threadkeep failed. ${reasonOf(error)}`
    // As it exits, the host cuts off whatever is under way.
    if (notice.includes(') aborted')) return
    if (told.size < told.add(notice).size) tell($, notice)
  })
}
