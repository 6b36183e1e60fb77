import type { Dialect } from '../../core/conversation/conversation.js'
import type { ApiFormat } from '../format-name.js'
import type { Fields } from '../json.js'
import { anthropic } from './anthropic.js'
import { createDialect } from './create-dialect.js'
import { gemini } from './gemini.js'
import type { Grammar } from './grammar.js'
import { openAiChat } from './openai-chat.js'
import { openAiResponses } from './openai-responses.js'

export const GRAMMARS: Record<ApiFormat, Grammar> = {
  'openai-chat': openAiChat,
  'openai-responses': openAiResponses,
  anthropic,
  gemini,
}

export const DIALECTS: Record<ApiFormat, Dialect<Fields>> = {
  'openai-chat': createDialect(openAiChat),
  'openai-responses': createDialect(openAiResponses),
  anthropic: createDialect(anthropic),
  gemini: createDialect(gemini),
}
