import { InputError } from '../../core/input-error.js'
import type { ApiFormat } from '../format-name.js'
import { defined, type Fields, fields, isFields, string } from '../json.js'
import type { Source } from '../source.js'
import { dialectFor, GRAMMARS } from './index.js'
import { likelyFormat, requiredFormat } from './recognise-api.js'
import { MESSAGES_FIELD, overheadTokens } from './request-body.js'

/** Reads a provider's messages, which came in `body` or as a bare list. */
export function readMessages(messages: readonly unknown[], body: Fields | undefined, named?: ApiFormat): Source {
  const required = requiredFormat(messages)
  const format = named ?? bodyFormat(body) ?? required ?? likelyFormat(messages, fields(body))
  if (required && required !== format)
    throw new InputError(`The messages are in the ${required} format, not ${format}.`)
  const field = MESSAGES_FIELD[format]
  if (body && !(field in body))
    throw new InputError(`A request body in the ${format} format holds its messages in "${field}".`)
  for (const [index, message] of messages.entries()) assertWellFormed(message, index, format)
  const dialect = dialectFor(format, messages as readonly Fields[])
  return {
    format,
    dialect,
    messages,
    entries: dialect.read(messages as readonly Fields[]),
    overhead: overheadTokens(fields(body)),
    wrap: (list) => (body ? { ...body, [field]: list } : list),
    ...defined({ model: string(body?.model) }),
  }
}

function bodyFormat(body: Fields | undefined): ApiFormat | undefined {
  if (!body || Array.isArray(body.messages)) return undefined
  return Array.isArray(body.contents) ? 'gemini' : 'openai-responses'
}

export function assertWellFormed(message: unknown, index: number, format: ApiFormat): asserts message is Fields {
  const reason = isFields(message) ? GRAMMARS[format].malformed(message) : 'is not an object'
  if (reason) throw new InputError(`Message ${index} ${reason} (read as ${format}).`)
}
