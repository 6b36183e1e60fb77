import { attachmentTokens } from '../../core/tokens/attachment-tokens.js'
import { textTokens } from '../../core/tokens/text-tokens.js'
import { type Part, partText } from './part.js'

/** What a provider's template puts around a message, a call or a result. */
export const FRAMING_TOKENS = 4

/** A model reads the reasoning behind the cipher text, which is far shorter. The ratio is a guess. */
const ENCRYPTED_CHARS_PER_TOKEN = 8

export function partsTokens(parts: readonly Part[]): number {
  let tokens = Math.max(0, parts.length - 1)
  for (const part of parts) tokens += partTokens(part)
  return tokens
}

function partTokens(part: Part): number {
  if (part.type === 'result')
    return FRAMING_TOKENS + textTokens(part.callId ?? part.name ?? '') + partsTokens(part.content)
  const tokens = textTokens(partText(part))
  switch (part.type) {
    case 'call':
      return tokens + FRAMING_TOKENS + textTokens(part.id ?? '')
    case 'attachment':
      return tokens + attachmentTokens(part.attachment)
    case 'reasoning':
    case 'compaction':
      return Math.max(tokens, Math.ceil((part.encrypted?.length ?? 0) / ENCRYPTED_CHARS_PER_TOKEN))
    default:
      return tokens
  }
}
