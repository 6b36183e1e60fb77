import { operands } from './shell.js'
import type { Step } from './step.js'
import { argument } from './tools.js'

export type Change = 'written' | 'edited' | 'deleted'

export interface ChangedFile {
  /** Absolute where the folder is known. */
  path: string
  change: Change
  git: 'changed' | 'staged' | 'committed'
  ref: number
  /** The last few steps that changed it. */
  steps: Step[]
  /** For a file read back from a briefing: what was said of it there. */
  note?: string
}

const PATCHED_FILE = /^\*\*\* (?:(Add|Update|Delete) File|(Move) to): (.+)$/gm
const PATCH_CHANGES: Record<string, Change> = { Add: 'written', Move: 'written', Update: 'edited', Delete: 'deleted' }

export const patchOf = (step: Step): string => argument(step.input, 'patch') ?? argument(step.input, 'command') ?? ''

/** The files that a step changes if it succeeds. */
export function changesBy(step: Step): [path: string, change: Change][] {
  if (step.role === 'patch') {
    return [...patchOf(step).matchAll(PATCHED_FILE)].map(([, verb, move, path = '']) => [
      path.trim(),
      PATCH_CHANGES[verb ?? move ?? ''] ?? 'edited',
    ])
  }
  const path = step.role === 'edit' || step.role === 'write' ? argument(step.input, 'path') : undefined
  if (path) return [[path, step.role === 'write' ? 'written' : 'edited']]
  const changes = step.commands.flatMap(({ program, args, writes }): [string, Change][] => {
    const [verb = '', ...paths] = program === 'git' ? operands(args) : [program, ...operands(args)]
    if (verb === 'rm' && !args.includes('--cached')) return paths.map((each) => [each, 'deleted'])
    if (verb === 'mv' && paths.length === 2)
      return paths.map((each, index) => [each, index === 0 ? 'deleted' : 'written'])
    if (/^(?:sed|perl)$/.test(verb) && args.some((arg) => /^-\w?i/.test(arg)))
      return paths.slice(-1).map((each) => [each, 'edited'])
    return /^(?:cat|echo|printf)$/.test(verb) ? writes.map((each) => [each, 'written']) : []
  })
  return changes.filter(([each]) => /^[^$*?{`~]+\.\w+$/.test(each))
}

export const isAbsolute = (path: string): boolean => /^(?:[/~]|[A-Za-z]:\/)/.test(path)

/** One spelling for a path, with forward slashes, from `folder` where it is relative. */
export function resolvePath(path: string, folder = ''): string {
  const slashed = path.replaceAll('\\', '/')
  const parts: string[] = []
  for (const part of (isAbsolute(slashed) || folder === '' ? slashed : `${folder}/${slashed}`).split('/')) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop()
    else if (part !== '.' && (part !== '' || parts.length === 0)) parts.push(part)
  }
  return parts.join('/')
}

export const isInside = (path: string, folder: string): boolean => path === folder || path.startsWith(`${folder}/`)

const STEPS_KEPT = 6

export function noteChange(files: Map<string, ChangedFile>, path: string, change: Change, step: Step): void {
  const before = files.get(path)
  files.delete(path)
  const isFresh = before?.change === 'written' && before.git !== 'committed'
  // A scratch file that came and went leaves nothing behind.
  if (change === 'deleted' && isFresh) return
  const steps = [...(before?.steps.slice(1 - STEPS_KEPT) ?? []), step]
  files.set(path, { path, change: isFresh ? 'written' : change, git: 'changed', ref: step.ref, steps })
}
