import type { Asked } from './own-model.js'
import type { Session } from './session.js'

/**
 * The text of a compaction. `natively` has the user's model answer OpenCode's own summary prompt, which is all that a
 * subagent gets, and what a main session falls back on.
 */
export async function summarise(
  session: Session | undefined,
  asked: Asked,
  natively: (asked: Asked) => Promise<string>,
): Promise<string> {
  if (!session) return natively(asked)
  // OpenCode does not say why it compacts. Its own count of the context holds either way.
  const reply = await session.companion.compact({ isAutomatic: true })
  if (reply.status !== 'repair') {
    session.show([reply.notice])
    if (reply.status === 'native') return natively(asked)
    return reply.unanswered ? `${reply.briefing}\n\n${reply.unanswered}` : reply.briefing
  }
  const summary = await natively({ ...asked, prompt: `${asked.prompt}\n\n${reply.steering}` })
  const { text, notice } = await session.companion.repair(summary)
  if (notice) session.show([notice])
  return text ? `${summary}\n\n${text}` : summary
}
