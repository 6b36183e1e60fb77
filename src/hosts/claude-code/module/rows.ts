import { BRIEFING_MARK } from '../../../core/conversation/entry.js'
import type { Row } from './engine.js'

const OPENING_LENGTH = 200
/** A job's notice that is longer than this is left to the briefing, and to recall. */
const LONGEST_NOTICE = 24_000

export const userRow = (text: string): Row => ({ role: 'user', text, toolUses: [] })

const isAnswered = ({ role, text, toolResults }: Row) =>
  role === 'assistant' || Boolean(toolResults?.length) || text.startsWith(BRIEFING_MARK)

/** What must follow a briefing: the message that the model is about to answer, as the host has it where it can be found. */
export function rowsOwed(rows: readonly Row[], unanswered: string | undefined): Row[] {
  const unseen = rows.slice(rows.findLastIndex(isAnswered) + 1)
  if (unanswered === undefined)
    return unseen.filter(({ text }) => text.startsWith('<task-notification>') && text.length <= LONGEST_NOTICE)
  const [opening = ''] = unanswered.slice(0, OPENING_LENGTH).split('\n', 1)
  // A message that is only an image has no text to find it by.
  const start = unseen.findLastIndex(({ text }) => text === '' || text.includes(opening.trim()))
  return start < 0 ? [userRow(unanswered)] : unseen.slice(start)
}
