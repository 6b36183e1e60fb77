import type { Archived } from '../ledger/read-back.js'
import { plural } from '../text/clip.js'
import type { TallyKind } from './receipt.js'

export const KIND_NAMES: Record<TallyKind, string> = {
  rules: 'rules',
  pins: 'pins',
  openRequests: 'open requests',
  approvals: 'waiting approvals',
  jobs: 'running jobs',
  todos: 'open todos',
  userSentences: "user's sentences",
  pastedLines: 'pasted lines',
  agentMessages: "agent's messages",
  calls: 'tool calls',
  changedFiles: 'changed files',
}

export const archivedInWords = ({ rules, requests, systemMessages }: Omit<Archived, 'refs'>): string =>
  [
    plural(rules, 'rule'),
    plural(requests, 'open request'),
    ...(systemMessages > 0 ? [plural(systemMessages, 'old system message')] : []),
  ].join(', ')
