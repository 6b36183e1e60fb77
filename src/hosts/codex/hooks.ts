import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { type Fields, isFields, objects, string } from '../../formats/json.js'
import type { Setup } from '../install/installer.js'
import { shellCommand } from '../install/shell-command.js'

const SCRIPT = 'threadkeep-codex.js'

export interface HookGroup {
  event: string
  purpose: string
  group: Fields
}

/** Each states `timeout` and `async`, so that it is already in the form that Codex hashes. */
export function hookGroups({ node, dist, platform }: Setup): HookGroup[] {
  const words = [node, join(dist, 'hooks', SCRIPT)]
  // With no shell left in between, the hook's parent is Codex, and the worker lasts as long as that.
  const command = platform === 'win32' ? shellCommand(words, 'powershell') : `exec ${shellCommand(words)}`
  const hook = { type: 'command', command, timeout: 60, async: false }
  return [
    {
      event: 'SessionStart',
      purpose: 'adds the briefing after a compaction',
      // A limit of 0 keeps Codex from cutting the middle out of the briefing.
      group: { matcher: 'compact', hooks: [{ ...hook, additionalContextLimit: 0 }] },
    },
    { event: 'UserPromptSubmit', purpose: 'hears "compact now", and shows flags', group: { hooks: [hook] } },
    { event: 'Stop', purpose: 'keeps the ledger current', group: { hooks: [{ ...hook, async: true }] } },
    // Codex ends background hooks when it exits, and allows this one 3 seconds at most.
    { event: 'SessionEnd', purpose: 'stores the last turn', group: { hooks: [{ ...hook, timeout: 3 }] } },
  ]
}

export const isOurs = (group: unknown): boolean =>
  isFields(group) && objects(group.hooks).some(({ command }) => string(command)?.includes(SCRIPT))

const snakeCase = (event: string) => event.replace(/\B[A-Z]/g, '_$&').toLowerCase()

/** The name of a group's first hook under `hooks.state` in Codex's settings. */
export const stateKey = (file: string, event: string, index: number): string => `${file}:${snakeCase(event)}:${index}:0`

/** What Codex saves when the user trusts a hook. Any change to the hook voids it. */
export function trustHash({ event, group }: HookGroup): string {
  const sorted = (_: string, value: unknown) =>
    isFields(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value
  const identity = JSON.stringify({ event_name: snakeCase(event), ...group }, sorted)
  return `sha256:${createHash('sha256').update(identity).digest('hex')}`
}
