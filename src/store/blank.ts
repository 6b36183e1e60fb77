import { GRAMMARS } from '../formats/dialects/index.js'
import type { CallPart, ResultPart } from '../formats/dialects/part.js'
import { type Draft, host } from '../formats/draft.js'
import type { ApiFormat } from '../formats/format-name.js'
import { defined, type Fields, fields } from '../formats/json.js'
import { digestOf } from './digest.js'
import type { LogRecord } from './store.js'

export const FORGOTTEN = '[forgotten]'

/** Knows a forgotten entry when it is read again. Its time, or else its place, tells it from the same words said anew. */
export const forgottenDigest = (entry: Draft): string => digestOf(entry.time ? { ...entry, ref: undefined } : entry)

/** A provider's message goes whole: its reasoning and unknown fields may repeat any of its entries. */
export function blankRecord(record: LogRecord, gone: readonly Draft[], format: string): LogRecord {
  if (gone.length === 0) return record
  if (record.message === undefined)
    return { ...record, entries: record.entries.map((entry) => (gone.includes(entry) ? blankEntry(entry) : entry)) }
  return {
    ...record,
    entries: record.entries.map(blankEntry),
    message: blankMessage(fields(record.message), format as ApiFormat),
  }
}

function blankEntry(entry: Draft): Draft {
  const place = defined({ ref: entry.ref, time: entry.time })
  if (entry.kind === 'call') return { ...entry, input: {} }
  // As the human's, the mark would be read as a request.
  if (entry.kind === 'human') return { ...host('other', FORGOTTEN), ...place }
  return 'text' in entry ? { ...entry, text: FORGOTTEN } : entry
}

/** Keeps the calls and results, emptied, since a provider rejects either without the other. */
function blankMessage(message: Fields, format: ApiFormat): Fields {
  const grammar = GRAMMARS[format]
  if (grammar.blank) return grammar.blank(message, FORGOTTEN)
  const parts = grammar.parts(message)
  const calls = parts.filter((part): part is CallPart => part.type === 'call' && !part.server)
  const results = parts.filter((part): part is ResultPart => part.type === 'result' && !part.server)
  const words = results.length > 0 ? [] : [FORGOTTEN]
  const { role, type, call_id, tool_call_id, name } = message
  if (format === 'anthropic') {
    const content = [
      ...results.map(({ callId }) => ({ type: 'tool_result', tool_use_id: callId, content: FORGOTTEN })),
      ...words.map((text) => ({ type: 'text', text })),
      ...calls.map(({ id, name }) => ({ type: 'tool_use', id, name, input: {} })),
    ]
    return { role, content }
  }
  if (format === 'gemini') {
    const blanks = [
      ...results.map(({ callId: id, name }) => ({ functionResponse: { id, name, response: { output: FORGOTTEN } } })),
      ...words.map((text) => ({ text })),
      ...calls.map(({ id, name }) => ({ functionCall: { id, name, args: {} } })),
    ]
    return { role, parts: blanks }
  }
  if (format === 'openai-responses') {
    if (results.length > 0) return { type, call_id, output: FORGOTTEN }
    if (calls.length === 0) return { role: role ?? 'assistant', content: FORGOTTEN }
    return { type, call_id, name, ...('input' in message ? { input: '' } : { arguments: '{}' }) }
  }
  const functions = calls.map(({ id, name }) => ({ id, type: 'function', function: { name, arguments: '{}' } }))
  const called = message.function_call ? { function_call: functions[0]?.function } : { tool_calls: functions }
  return { role, tool_call_id, name, content: FORGOTTEN, ...(calls.length > 0 && called) }
}
