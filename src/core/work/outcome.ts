import type { ResultEntry } from '../conversation/entry.js'
import { onlyLooks } from './shell.js'
import type { Outcome, Step } from './step.js'

const EXIT_CODE =
  /(?:^|\n)(?:Exit code:?|(?:Process|Command) exited with code|exit status) (-?\d+)|"(?:exit|return)_?code": ?(-?\d+)|<exit_code>(\d+)/i
const ERROR_START =
  /^(?:<tool_use_error>|(?:\w*Error|ERROR|error|fatal|Traceback|Script failed)\b[: (\n]|apply_patch verification failed|(?:Blocked|Denied|Forbidden)\b|(?:Permission|Access) denied)/
const ERROR_OBJECT =
  /^\{(?:.{0,200}[,{])? ?"(?:error": ?(?:"[^"]|\{)|(?:success|ok)": ?false|status": ?"(?:error|failed)")/s
/** What shells, make, git and hooks print when a command did not do its job. */
const SHELL_ERROR =
  /\btimed out\b|: command not found$|^make(?:\[\d\])?: \*\*\* |^CONFLICT \(|^ ?! \[(?:remote )?rejected\]|\b(?:hook|script) failed\b|^(?:fatal|error): |: Permission denied$/im
/** Frameworks each word a person's refusal in their own way, and in a few words. */
const REFUSAL =
  /\buser (?:has )?(?:denied|declined|rejected|refused|cancell?ed|(?:did not|didn'?t|does not|doesn'?t) (?:approve|allow|want))\b|\b(?:denied|declined|rejected|cancell?ed) by (?:the )?(?:user|human|operator)\b|\b(?:call|execution|action|request|command) (?:was )?(?:not approved|denied)\b|^not approved\b|"approved": ?false/i
const EDGE = 400

/** The exit status that a result states. Only its edges are read: the middle is the program's own output. */
export function exitCodeIn(output: string): number | undefined {
  const match = EXIT_CODE.exec(output.slice(0, EDGE)) ?? EXIT_CODE.exec(output.slice(-EDGE / 4))
  return match ? Number(match[1] ?? match[2] ?? match[3]) : undefined
}

/** How a call went, and whether the result says so outright, as against merely showing no sign of trouble. */
export function outcomeOf(
  { role, commands }: Step,
  { outcome, text }: ResultEntry,
): { outcome: Outcome; isSure: boolean } {
  const showsContent =
    role === 'read' || role === 'search' || role === 'fetch' || (role === 'shell' && commands.every(onlyLooks))
  const isRefusal =
    outcome !== 'ok' && text.length < EDGE && REFUSAL.test(text) && (!showsContent || !text.trim().includes('\n'))
  const code = role === 'shell' || role === 'patch' || role === 'poll-job' ? exitCodeIn(text) : undefined
  if (outcome === 'rejected' || (isRefusal && code === undefined)) return { outcome: 'rejected', isSure: true }
  if (outcome === 'failed') return { outcome, isSure: true }
  if (code !== undefined) return { outcome: code === 0 ? 'ok' : 'failed', isSure: true }
  if (outcome === 'ok') return { outcome, isSure: true }
  // A file may well begin with the word "error".
  if (showsContent && text.length >= EDGE) return { outcome: 'ok', isSure: false }
  const head = text.slice(0, EDGE)
  const failed =
    ERROR_START.test(head) ||
    ERROR_OBJECT.test(head) ||
    (role === 'shell' && !showsContent && SHELL_ERROR.test(`${head}\n${text.slice(-EDGE)}`))
  return { outcome: failed ? 'failed' : 'ok', isSure: false }
}
