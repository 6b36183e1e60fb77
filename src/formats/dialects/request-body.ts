import { textTokens } from '../../core/tokens/text-tokens.js'
import type { ApiFormat } from '../format-name.js'
import { type Fields, fields } from '../json.js'

/** The field of each provider's request body that holds the messages. */
export const MESSAGES_FIELD = {
  'openai-chat': 'messages',
  anthropic: 'messages',
  'openai-responses': 'input',
  gemini: 'contents',
  'ai-sdk': 'messages',
  langchain: 'messages',
} as const satisfies Record<ApiFormat, string>

const READ_BY_THE_MODEL = [
  'system',
  'instructions',
  'systemInstruction',
  'system_instruction',
  'tools',
  'functions',
  'response_format',
]

/** Google's SDK keeps these fields under `config`. */
export const overheadFields = (body: Fields): unknown[] =>
  READ_BY_THE_MODEL.map((key) => body[key] ?? fields(body.config)[key])

export function overheadTokens(body: Fields): number {
  return overheadFields(body).reduce<number>(
    (tokens, value) =>
      value ? tokens + textTokens(typeof value === 'string' ? value : JSON.stringify(value)) : tokens,
    0,
  )
}
