import type { Dialect } from '../../core/conversation/conversation.js'
import type { ApiFormat } from '../format-name.js'
import type { Fields } from '../json.js'
import { aiSdk } from './ai-sdk.js'
import { anthropic } from './anthropic.js'
import { createDialect } from './create-dialect.js'
import { gemini } from './gemini.js'
import type { Grammar } from './grammar.js'
import { langChain } from './langchain.js'
import { openAiChat } from './openai-chat.js'
import { openAiResponses } from './openai-responses.js'

export const GRAMMARS: Record<ApiFormat, Grammar> = {
  'openai-chat': openAiChat,
  'openai-responses': openAiResponses,
  anthropic,
  gemini,
  'ai-sdk': aiSdk,
  langchain: langChain(),
}

export const DIALECTS: Record<ApiFormat, Dialect<Fields>> = {
  'openai-chat': createDialect(openAiChat),
  'openai-responses': createDialect(openAiResponses),
  anthropic: createDialect(anthropic),
  gemini: createDialect(gemini),
  'ai-sdk': createDialect(aiSdk),
  langchain: createDialect(GRAMMARS.langchain),
}

/** LangChain's messages come in several forms, and a briefing takes that of the caller's own. */
export const dialectFor = (format: ApiFormat, messages: readonly Fields[]): Dialect<Fields> =>
  format === 'langchain'
    ? createDialect(langChain(messages.find((message) => GRAMMARS.langchain.role(message) === 'user')))
    : DIALECTS[format]
