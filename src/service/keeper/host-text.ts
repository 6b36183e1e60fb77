import type { Compaction } from '../../core/compaction/compact-conversation.js'
import { type Conversation, plainText } from '../../core/conversation/conversation.js'
import type { Entry } from '../../core/conversation/entry.js'
import { redact } from '../../core/secrets/redact.js'
import { clip } from '../../core/text/clip.js'
import { textTokens } from '../../core/tokens/text-tokens.js'

/** How hosts attach the user's instruction files, such as AGENTS.md and CLAUDE.md. */
const INSTRUCTION_FILE =
  /^(?:# AGENTS\.md instructions|<user_instructions>|<system.instruction>|<system-reminder>.{0,600}?\nContents of [^\n]+\.md\b)/s
/** Hosts send this again when the folder or the date changes, so only the last counts. */
const ENVIRONMENT = '<environment_context>'
const LEAST_CLIP = 200

const isAgents = ({ kind }: Entry) => kind === 'agent' || kind === 'call'

/**
 * What the host put in the user's messages and the model still needs: what it has not yet seen, instruction files, and
 * what the conversation opened with. A briefing leaves these out, since a host attaches them again after a compaction
 * of its own. It does not know of a keeper's.
 */
export function hostText(entries: readonly Entry[], mostTokens: number): string[] {
  const [first, last] = [entries.findIndex(isAgents), entries.findLastIndex(isAgents)]
  const notes = entries.flatMap((entry, at) =>
    entry.kind === 'host' && (entry.topic === 'other' || entry.topic === 'instructions') ? { ...entry, at } : [],
  )
  const newestFirst = notes.toReversed()
  const wanted = [
    ...newestFirst.filter(({ at }) => at > last),
    ...newestFirst.filter(({ text }) => INSTRUCTION_FILE.test(text)),
    ...newestFirst.filter(({ text }) => text.startsWith(ENVIRONMENT)).slice(0, 1),
    ...notes.filter(({ at, text }) => at < first && !text.startsWith(ENVIRONMENT)),
  ]
  const distinct = [...new Set(wanted.map(({ text }) => text))]
  const fitted = new Map<string, string>()
  let room = mostTokens
  // What fits whole goes first, so that one huge note cannot crowd out the rest.
  for (const mayClip of [false, true])
    for (const text of distinct.filter((each) => !fitted.has(each))) {
      const tokens = textTokens(text)
      if (tokens > room && !(mayClip && room >= LEAST_CLIP)) continue
      fitted.set(text, redact(tokens > room ? clip(text, Math.floor((text.length * room) / tokens)) : text))
      room -= Math.min(tokens, room)
    }
  return [...new Set(newestFirst.flatMap(({ text }) => fitted.get(text) ?? []))].reverse()
}

/** Puts those of the texts that the tail lacks in a message after the briefing. */
export function withHostText(
  result: Compaction,
  texts: readonly string[],
  { dialect }: Conversation,
  scale: number,
): Compaction {
  const missing = texts.filter((text) => !result.text.includes(text))
  if (result.status !== 'compacted' || missing.length === 0) return result
  const [message] = dialect.assemble(missing.join('\n\n'), [], [])
  const messages = result.messages.toSpliced(dialect.leading(result.messages) + 1, 0, message)
  const tokens = Math.ceil(dialect.tokens(message) * scale)
  const { receipt } = result
  const tokensAfter = receipt.tokensAfter + tokens
  const reduction = Math.floor((1 - tokensAfter / receipt.tokensBefore) * 1e4) / 1e4
  return {
    ...result,
    messages,
    text: plainText(dialect, messages),
    receipt: { ...receipt, budget: receipt.budget + tokens, tokensAfter, reduction, messagesAfter: messages.length },
  }
}
