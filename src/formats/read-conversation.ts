import { InputError } from '../core/input-error.js'
import { readMessages } from './dialects/read-messages.js'
import { requiredFormat } from './dialects/recognise-api.js'
import { FORMAT_NAMES, type FormatName, isHostFormat } from './format-name.js'
import { type Fields, fields, isFields, isTooDeep, MAX_DEPTH } from './json.js'
import type { Source } from './source.js'
import { readTranscript } from './transcripts/read-transcript.js'
import { recogniseHost } from './transcripts/recognise-host.js'

const EXPECTED = `Expected a message list, a request body or a transcript in one of: ${FORMAT_NAMES.join(', ')}.`

/** Reads a parsed message list, request body or host transcript. Throws an `InputError` for anything else. */
export function readConversation(input: unknown, format?: FormatName): Source {
  if (format !== undefined && !FORMAT_NAMES.includes(format)) {
    throw new InputError(`Unknown format ${JSON.stringify(format)}. Use one of: ${FORMAT_NAMES.join(', ')}.`)
  }
  assertShallow(input)

  // A file of one line parses as its only record.
  const records: readonly unknown[] = Array.isArray(input) ? input : [input]
  const host = recogniseHost(records)
  if (host && format && format !== host) throw new InputError(`The input is a ${host} transcript, not ${format}.`)
  if (host) return readTranscript(records, host)

  const inBody = isFields(input) ? bodyMessages(input) : undefined
  const messages = inBody ?? records
  if (messages.length === 0) throw new InputError('The conversation is empty.')
  const isApi = messages.some((message) => fields(message).role !== undefined) || requiredFormat(messages) !== undefined
  if (format && isHostFormat(format)) {
    if (isApi) throw new InputError(`The input is a provider's message list, not a ${format} transcript.`)
    return readTranscript(records, format)
  }
  if (!isApi && !inBody && !format) throw new InputError(`The format of the input is unknown. ${EXPECTED}`)
  return readMessages(messages, inBody && fields(input), format)
}

export function assertShallow(input: unknown): void {
  if (isTooDeep(input))
    throw new InputError(`The input is nested more than ${MAX_DEPTH} levels deep, or contains itself.`)
}

function bodyMessages(body: Fields): readonly unknown[] | undefined {
  const found = [body.messages, body.contents, body.input].find(Array.isArray)
  // The Responses API takes a lone prompt as a string.
  return (
    found ?? (typeof body.input === 'string' && !('type' in body) ? [{ role: 'user', content: body.input }] : undefined)
  )
}
