import type { IncomingHttpHeaders } from 'node:http'
import type { ApiFormat } from '../../formats/format-name.js'

export interface ModelRoute {
  format: ApiFormat
  /** False where the provider only counts or compacts the history: it gets the cut in use, but causes none. */
  mayCut: boolean
}

/** By the end of the path, since gateways put their own names in front. OpenAI's threads have `/messages` too. */
const ROUTES: [RegExp, ModelRoute][] = [
  [/\/chat\/completions\/?$/, { format: 'openai-chat', mayCut: true }],
  [/\/responses\/?$/, { format: 'openai-responses', mayCut: true }],
  [/\/responses\/(input_tokens|compact)\/?$/, { format: 'openai-responses', mayCut: false }],
  [/(?<!\/threads\/[^/]+)\/messages\/?$/, { format: 'anthropic', mayCut: true }],
  [/\/messages\/count_tokens\/?$/, { format: 'anthropic', mayCut: false }],
]

export const modelRouteOf = (method: string, path: string): ModelRoute | undefined =>
  method === 'POST' ? ROUTES.find(([pattern]) => pattern.test(path))?.[1] : undefined

/** Ours, then those of Claude Code, Codex, OpenCode and Open WebUI. */
const CONVERSATION_HEADERS = [
  'x-threadkeep-conversation',
  'x-claude-code-session-id',
  'thread-id',
  'x-opencode-session-id',
  'x-openwebui-chat-id',
]

export const conversationOf = (headers: IncomingHttpHeaders): string | undefined =>
  CONVERSATION_HEADERS.map((name) => headers[name]?.toString()).find(Boolean)
