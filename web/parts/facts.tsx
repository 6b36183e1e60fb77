import type { ConversationRow } from '../../src/service/overview/rows.js'
import { plural } from '../lib/format.js'

const HOSTS: Record<string, string> = {
  'claude-code': 'Claude Code',
  codex: 'Codex',
  opencode: 'OpenCode',
  pi: 'pi',
  'gemini-cli': 'Gemini CLI',
}

/** A transcript has a record for each call and each result too. */
export const sizeOf = ({ kind, length }: ConversationRow): string =>
  plural(length, kind === 'agent' ? 'record' : 'message')

/** Where a conversation comes from. */
export function Facts({ row }: { row: ConversationRow }) {
  const { kind, format, channel, folder, model } = row
  return (
    <div class="facts">
      <span class="badge">{{ channel: 'Channel', app: 'App', agent: HOSTS[format] ?? format }[kind]}</span>
      {channel && <span title="Tenant">{channel.tenant}</span>}
      {folder && <span title={folder}>{folder.split(/[\\/]/).findLast(Boolean)}</span>}
      {model && <span>{model}</span>}
      <span>{sizeOf(row)}</span>
      {channel?.autoCompaction === false && <span class="badge">opted out</span>}
      {channel !== undefined && channel.failures > 0 && <span class="badge failed">failing</span>}
    </div>
  )
}
