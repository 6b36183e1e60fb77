import { type Compaction, compactConversation } from '../core/compaction/compact-conversation.js'
import { readConversation } from '../formats/index.js'
import { type CompactOptions, settingsOf } from './options.js'

/** The type of the messages in a list or a request body. */
export type MessageOf<History> = History extends
  | readonly (infer Message)[]
  | { messages: readonly (infer Message)[] }
  | { contents: readonly (infer Message)[] }
  | { input: readonly (infer Message)[] }
  ? Message
  : unknown

/**
 * Replaces the older part of a history with a checked briefing. `history` is a message list, a request body, or the
 * parsed records of a host's transcript, which come back as Anthropic Messages. It is never changed.
 *
 * @throws {InputError} where the history or an option cannot be read. A budget that is too small is a `refused` result.
 */
export function compact<History>(history: History, options: CompactOptions = {}): Compaction<MessageOf<History>> {
  const settings = settingsOf(options)
  return compactConversation(readConversation(history, options.format), settings) as Compaction<MessageOf<History>>
}
