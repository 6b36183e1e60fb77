import { fallbackNotice, uncheckedNotice } from '../../../service/host/notices.js'
import type { CompactReply, RepairReply } from '../../../service/host/requests.js'
import type { CompactEvent, CompactResult, Engine, Next } from './engine.js'
import { rowsOwed, takeDelivered, userRow } from './rows.js'
import { rowWritten, sessionOf, stateOf, tell } from './session.js'
import { worker } from './worker.js'

export async function onCompact($: Engine, e: CompactEvent, next: Next<'session.compact'>): Promise<CompactResult> {
  if (e.agentId !== undefined) return next(e)
  if (e.trigger === 'precompute') return { skip: 'Threadkeep compacts when the time comes.' }
  const [session, { contextTokens, window }] = await Promise.all([sessionOf($), stateOf($)])
  const moment = { contextTokens, window, isAutomatic: e.trigger === 'auto' }
  const delivered = takeDelivered()
  const awaited = rowWritten(delivered.at(-1)?.uuid ?? e.messages.at(-1)?.handle)
  const reply = await worker($)('compact', session, { ...moment, awaited, focus: e.instructions }).catch(
    (error): CompactReply => ({ status: 'native', notice: fallbackNotice(error) }),
  )
  if (reply.status !== 'repair') tell($, reply.notice)
  if (reply.status === 'native') return next(e)
  if (reply.status === 'replace')
    return { messages: [userRow(reply.briefing), ...rowsOwed(e.messages, delivered, reply.unanswered)] }

  const instructions = [e.instructions, reply.steering].filter(Boolean).join('\n\n') || undefined
  const native = await next({ ...e, instructions })
  if (native.skip !== undefined) return native
  const summary = native.messages.map(({ text }) => text).join('\n')
  const { text, notice } = await worker($)('repair', session, { ...moment, summary }).catch(
    (error): RepairReply => ({ notice: uncheckedNotice(error) }),
  )
  if (notice) tell($, notice)
  // After the summary, and so ahead of the messages that the host keeps.
  return text ? { ...native, messages: native.messages.toSpliced(1, 0, userRow(text)) } : native
}

export function onCompactFailed($: Engine, e: CompactEvent, next: Next<'session.compact'>): Promise<CompactResult> {
  const notice = next.called ? uncheckedNotice : fallbackNotice
  if (e.agentId === undefined) tell($, notice('Its hook failed, or ran out of time.'))
  return next(e)
}
