import type { HostFormat } from '../format-name.js'
import { type Fields, isFields, list } from '../json.js'

/** The host that wrote these records. Records of unknown types may come first. */
export function recogniseHost(records: readonly unknown[]): HostFormat | undefined {
  for (const record of records) {
    const format = isFields(record) ? hostOf(record) : undefined
    if (format) return format
  }
  return undefined
}

function hostOf(record: Fields): HostFormat | undefined {
  const { type } = record
  if (record.role !== undefined) return undefined
  if (type === 'queue-operation' || ((type === 'user' || type === 'assistant') && isFields(record.message)))
    return 'claude-code'
  if (typeof type === 'string' && isFields(record.payload)) return 'codex'
  if ((type === 'session' && 'cwd' in record) || (type === 'message' && isFields(record.message))) return 'pi'
  if (type === 'gemini' || 'projectHash' in record || '$set' in record) return 'gemini-cli'
  if (isFields(record.info) && Array.isArray(record.parts)) return 'opencode'
  const inner = recogniseHost(list(record.messages))
  return inner === 'opencode' || inner === 'gemini-cli' ? inner : undefined
}
