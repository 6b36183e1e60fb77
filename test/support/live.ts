import type { Control } from '../../src/core/conversation/control.js'
import type { Entry } from '../../src/core/conversation/entry.js'
import { type Fold, foldLog } from '../../src/core/ledger/fold.js'
import { readConversation } from '../../src/formats/index.js'
import { call, render, type Script, type Step, say, user, work } from './histories/index.js'

/** A script's entries, a minute apart. */
export const timedEntries = (script: Script, start = '2026-03-02T09:00:00Z'): Entry[] =>
  readConversation(render(script, 'anthropic')).entries.map((entry, index) => ({
    ...entry,
    time: new Date(Date.parse(start) + index * 60_000).toISOString(),
  }))

export const timedFold = (script: Script, controls: Control[] = []): Fold =>
  foldLog(timedEntries(script), undefined, controls)

export const edit = (path: string): Step => call('edit_file', { path, old_string: 'a', new_string: 'b' }, 'Done.')

/** A finished turn with enough work in it to make a thread. */
export const task = (request: string, files: string[], reply = 'That is in place.'): Step[] => [
  user(request),
  ...work(12),
  ...files.map(edit),
  say(reply),
]
