import type { Flag } from '../../core/signals/signal-types.js'
import type { Skipped } from '../../formats/json-lines.js'

/** What a person should be told. Each is told once. */
export type WatchEvent =
  | { kind: 'following'; id: string; document: string }
  | { kind: 'flag'; id: string; flag: Flag }
  | { kind: 'question'; id: string; question: string }
  | { kind: 'skipped'; source: string; skipped: Skipped[] }
  | { kind: 'problem'; source?: string; message: string }
