import { checkAnthropic } from './anthropic.js'
import { checkGemini } from './gemini.js'
import { checkOpenAiChat } from './openai-chat.js'
import { checkOpenAiResponses } from './openai-responses.js'
import { hasBrokenText, items } from './wire.js'

const CHECKERS = {
  'openai-chat': checkOpenAiChat,
  'openai-responses': checkOpenAiResponses,
  anthropic: checkAnthropic,
  gemini: checkGemini,
}

/**
 * Why a strict provider would reject a history. It shares no code with the product. With `original`, the history that
 * the reasoning was made in, it also checks prefix binding and that nothing signed was edited. A history may end with
 * the model's reply, since the caller adds the next prompt.
 */
export function strictProviderFaults(
  format: keyof typeof CHECKERS,
  messages: readonly unknown[],
  original?: readonly unknown[],
): string[] {
  return [
    ...(messages.length === 0 ? ['messages: none'] : []),
    ...(hasBrokenText(messages) ? ['text: half a surrogate pair'] : []),
    ...CHECKERS[format](items(messages), original && items(original)),
  ]
}
