import type { ConversationRow } from '../../src/service/overview/rows.js'
import { plural } from '../lib/format.js'

const HOSTS: Record<string, string> = {
  'claude-code': 'Claude Code',
  codex: 'Codex',
  opencode: 'OpenCode',
  pi: 'pi',
  'gemini-cli': 'Gemini CLI',
}

/** Where a conversation comes from. */
export function Facts({ row }: { row: ConversationRow }) {
  const { kind, format, channel, folder, model, length } = row
  return (
    <div class="facts">
      <span class="badge">{{ channel: 'Channel', app: 'App', agent: HOSTS[format] ?? format }[kind]}</span>
      {channel && <span title="Tenant">{channel.tenant}</span>}
      {folder && <span title={folder}>{folder.split(/[\\/]/).findLast(Boolean)}</span>}
      {model && <span>{model}</span>}
      <span>{plural(length, 'message')}</span>
      {channel?.autoCompaction === false && <span class="badge">opted out</span>}
      {channel?.retryAt && <span class="badge failed">failing</span>}
    </div>
  )
}
