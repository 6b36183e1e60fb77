import { BRIEFING_MARK } from '../../../core/conversation/entry.js'
import type { AppendEvent, Row } from './engine.js'

const OPENING_LENGTH = 200
/** A job's notice that is longer than this is left to the briefing, and to recall. */
const LONGEST_NOTICE = 24_000

export const userRow = (text: string): Row => ({ role: 'user', text, toolUses: [] })

const isAnswered = ({ role, text, toolResults }: Row) =>
  role === 'assistant' || Boolean(toolResults?.length) || text.startsWith(BRIEFING_MARK)

const isNotice = ({ text }: Row) => text.includes('<task-notification>') && text.length <= LONGEST_NOTICE

/** What was folded into the running turn since the model last spoke. The host leaves it out of a compaction's rows. */
const delivered: Row[] = []

export function noteRow({ agentId, door, uuid, message }: AppendEvent): void {
  if (agentId !== undefined) return
  if (door === 'delivery')
    delivered.push({ ...userRow(message.content.map(({ text }) => text ?? '').join('\n')), uuid })
  else delivered.length = 0
}

export const takeDelivered = (): Row[] => delivered.splice(0)

/** What must follow a briefing, since the model has yet to see it: jobs' notices, and the user's last message. */
export function rowsOwed(rows: readonly Row[], midTurn: readonly Row[], unanswered: string | undefined): Row[] {
  const unseen = rows.slice(rows.findLastIndex(isAnswered) + 1)
  const notices = midTurn.filter(isNotice).map(({ text }) => userRow(text))
  if (unanswered === undefined) return [...unseen.filter(isNotice), ...notices]
  const [opening = ''] = unanswered.slice(0, OPENING_LENGTH).split('\n', 1)
  // The host's own row has the images. A message that is only an image has no text to find it by.
  const start = unseen.findLastIndex(({ text }) => text === '' || text.includes(opening.trim()))
  return [...notices, ...(start < 0 ? [userRow(unanswered)] : unseen.slice(start))]
}
