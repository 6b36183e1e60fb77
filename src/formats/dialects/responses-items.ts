import { type Fields, isFields, string } from '../json.js'
import type { Role } from './grammar.js'
import { openAiParts } from './openai-content.js'
import { type Part, partsText, unknownPart } from './part.js'

/** Items that configure the request, and so must outlive a cut as system messages do. */
const SETTINGS = new Set(['additional_tools', 'configuration_update', 'compaction_trigger'])

export const itemType = (item: Fields): string => string(item.type) ?? (item.role === undefined ? '' : 'message')

const isOutput = (type: string): boolean => type.endsWith('_output') || type === 'mcp_approval_response'

export function itemRole(item: Fields): Role {
  const type = itemType(item)
  if (type !== 'message') return SETTINGS.has(type) ? 'system' : isOutput(type) ? 'tool' : 'agent'
  return item.role === 'assistant' ? 'agent' : item.role === 'user' ? 'user' : 'system'
}

export function itemParts(item: Fields): Part[] {
  const type = itemType(item)
  const encrypted = string(item.encrypted_content)
  if (type === 'message') return openAiParts(item.content)
  if (type === 'compaction') return [{ type: 'compaction', text: '', encrypted }]
  if (type === 'reasoning') {
    const text = partsText([...openAiParts(item.summary), ...openAiParts(item.content)])
    return [{ type: 'reasoning', text, encrypted, bound: true }]
  }
  if (type.endsWith('_call')) return callParts(item, type)
  if (!type.endsWith('_output')) return [unknownPart(item)]
  const output = item.output ?? item.tools
  const callId = string(item.call_id ?? item.id)
  if (callId === undefined || item.execution === 'server') return [unknownPart(item)]
  const content = openAiParts(isFields(output) ? [output] : output)
  return [{ type: 'result', callId, content, outcome: item.status === 'failed' ? 'failed' : undefined }]
}

function callParts(item: Fields, type: string): Part[] {
  const name = string(item.name) ?? type.slice(0, -'_call'.length)
  const input = item.arguments ?? item.input ?? item.action ?? item.operation ?? item.code ?? item.queries
  if (typeof item.call_id === 'string' && item.execution !== 'server')
    return [{ type: 'call', id: item.call_id, name, input }]
  // A tool that the provider ran is one item, which holds its result too.
  const id = string(item.id)
  const content: Part[] =
    type === 'image_generation_call'
      ? [{ type: 'attachment', attachment: { kind: 'image' } }]
      : openAiParts(item.error ?? item.output ?? item.outputs ?? item.results)
  const outcome = item.status === 'failed' || item.error ? 'failed' : 'ok'
  return [
    { type: 'call', id, name, input, server: true },
    { type: 'result', callId: id, name, content, outcome, server: true },
  ]
}
