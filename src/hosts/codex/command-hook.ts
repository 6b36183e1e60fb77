import { fileURLToPath } from 'node:url'
import { type Fields, string } from '../../formats/json.js'
import { leave } from '../../service/host/outbox.js'
import { conversationId, type SessionRef } from '../../service/host/session-ref.js'
import { type HookOutput, onCompacted, onPrompt, onTurnEnd, runCommandHook, withWorker } from '../hook/command-hook.js'

const starting = () => import('./start-compaction.js')

const startCompaction = async ({ sessionId }: SessionRef) =>
  (await starting()).startCompaction(sessionId, fileURLToPath(import.meta.url))

async function answer(event: Fields, ref: SessionRef): Promise<HookOutput> {
  if (event.agent_id !== undefined) return undefined
  switch (event.hook_event_name) {
    case 'UserPromptSubmit':
      return inCodexTerms(await onPrompt(ref, string(event.prompt), { isMidTurn: false }, startCompaction))
    case 'Stop':
      return onTurnEnd(ref, { lastReply: string(event.last_assistant_message) }, startCompaction)
    case 'SessionStart':
      // OpenAI's summary is encrypted, so there is nothing to check it against, and the whole briefing is added.
      return onCompacted(ref, {})
    case 'SessionEnd':
      return endSession(ref)
    default:
      return undefined
  }
}

/** Codex refuses a slash command that it does not know, and passes on one that starts with `$`. */
function inCodexTerms(output: HookOutput): HookOutput {
  if (typeof output !== 'object') return output
  const reword = (text: unknown) => string(text)?.replaceAll('run /compact-now', 'type $$compact-now')
  return { ...output, reason: reword(output.reason), systemMessage: reword(output.systemMessage) }
}

async function endSession(ref: SessionRef): Promise<undefined> {
  const { notices } = await withWorker((ask) => ask('sync', ref))
  leave(conversationId(ref), 'notices', notices)
}

const [threadToCompact] = process.argv.slice(2)
if (threadToCompact) await (await starting()).compactWhenIdle(threadToCompact)
else await runCommandHook('codex', answer)
