import { type Command, operands } from './shell.js'
import type { Step } from './step.js'
import { argument } from './tools.js'

export type Change = 'written' | 'edited' | 'deleted'

/** How a briefing words a file's standing in git. */
export const GIT_WORDS = {
  changed: 'no commit seen',
  staged: 'no commit seen',
  committed: 'committed',
  clean: 'committed or ignored',
  stashed: 'stashed, so not in the working tree',
}

export const isSettled = ({ git }: ChangedFile): boolean => git === 'committed' || git === 'clean' || git === 'stashed'

export interface ChangedFile {
  /** Absolute where the folder is known. */
  path: string
  change: Change
  /** `clean` is where git shows nothing pending for it, which is also so for a file that git ignores. */
  git: 'changed' | 'staged' | 'committed' | 'clean' | 'stashed'
  ref: number
  /** The step that committed it. */
  committedAt?: number
  /** The last few steps that changed it. */
  steps: Step[]
  /** For a file read back from a briefing: what was said of it there. */
  note?: string
}

export const SOURCE_EXTENSIONS =
  '[cm]?[jt]sx?|go|py|rs|rb|java|kt|swift|c|h|cpp|cs|php|sh|mdx?|jsonc?|ya?ml|toml|s?css|html|vue|sql|nix|tf|ex|lua|dart'
const PATCHED_FILE = /^\*\*\* (?:(Add|Update|Delete) File|(Move) to): (.+)$/gm
const PATCH_CHANGES: Record<string, Change> = { Add: 'written', Move: 'written', Update: 'edited', Delete: 'deleted' }

export const patchOf = (step: Step): string => argument(step.input, 'patch') ?? argument(step.input, 'command') ?? ''

/** The files that a step changes if it succeeds. */
export function changesBy(step: Step, folder = ''): [path: string, change: Change][] {
  if (step.role === 'shell' && !step.commands.some(mayChangeFiles)) return []
  if (step.role === 'patch') {
    return [...patchOf(step).matchAll(PATCHED_FILE)].map(([, verb, move, path = '']) => [
      resolvePath(path.trim(), folder),
      PATCH_CHANGES[verb ?? move ?? ''] ?? 'edited',
    ])
  }
  const path = step.role === 'edit' || step.role === 'write' ? argument(step.input, 'path') : undefined
  if (path) return [[resolvePath(path, folder), step.role === 'write' ? 'written' : 'edited']]
  return withFolders(step.commands, folder).flatMap(([command, where]) =>
    changesByCommand(command)
      .filter(([each]) => SOURCE_FILE.test(each))
      .map(([each, change]): [string, Change] => [resolvePath(each, where), change]),
  )
}

/** The same as asking whether `changesBy` has any, at less cost. */
export const isEdit = (step: Step): boolean =>
  step.role === 'edit' || step.role === 'write'
    ? Boolean(argument(step.input, 'path'))
    : (step.role === 'patch' || step.role === 'shell') && changesBy(step).length > 0

/** What a shell writes or removes is mostly scratch, unless it is a file of this kind. */
const SOURCE_FILE = new RegExp(`^[^$*?{\`~]+\\.(?:${SOURCE_EXTENSIONS})$`)

const mayChangeFiles = ({ program, writes }: Command) => writes.length > 0 || /^(?:git|rm|mv|sed|perl)$/.test(program)

function changesByCommand({ program, args, writes }: Command): [string, Change][] {
  const [verb = '', ...paths] = program === 'git' ? operands(args) : [program, ...operands(args)]
  if (verb === 'rm' && !args.includes('--cached')) return paths.map((each) => [each, 'deleted'])
  if (verb === 'mv' && paths.length === 2)
    return paths.map((each, index) => [each, index === 0 ? 'deleted' : 'written'])
  if (/^(?:sed|perl)$/.test(verb) && args.some((arg) => /^-\w?i/.test(arg)))
    return paths.slice(-1).map((each) => [each, 'edited'])
  return /^(?:cat|echo|printf)$/.test(verb) ? writes.map((each) => [each, 'written']) : []
}

/** Each command with the folder that it runs in, following `cd` and `git -C` from `start`. */
export function withFolders(commands: readonly Command[], start: string): [Command, folder: string][] {
  let folder = start
  return commands.map((command) => {
    const { program, args } = command
    if (program === 'cd') folder = resolvePath(args[0] ?? '', folder)
    return [command, program === 'git' && args[0] === '-C' ? resolvePath(args[1] ?? '', folder) : folder]
  })
}

export const isAbsolute = (path: string): boolean => /^(?:[/~]|[A-Za-z]:\/)/.test(path)

/** A path with none of these is spelt as it should be. */
const NEEDS_WORK = /[\\:]|\/\/|(?:^|\/)\.{1,2}(?:\/|$)|\/$/

/** One spelling for a path, with forward slashes, from `folder` where it is relative. */
export function resolvePath(path: string, folder = ''): string {
  const joined = folder === '' || isAbsolute(path) ? path : `${folder}/${path}`
  if (!NEEDS_WORK.test(joined) && !folder.includes(':')) return joined
  // Git Bash writes D:/work as /d/work.
  const slashed = path
    .replaceAll('\\', '/')
    .replace(/^[A-Z]:/.test(folder) ? /^\/([a-z])(?=\/)/ : /^([a-z]):/, (_, drive) => `${drive.toUpperCase()}:`)
  const parts: string[] = []
  for (const part of (isAbsolute(slashed) || folder === '' ? slashed : `${folder}/${slashed}`).split('/')) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop()
    else if (part !== '.' && (part !== '' || parts.length === 0)) parts.push(part)
  }
  return parts.join('/')
}

/** Whether a path is in the folder for temporary files of Linux, macOS or Windows. */
export const isScratch = (path: string): boolean =>
  /^(?:\/private)?\/(?:tmp|var\/folders)\/|\/AppData\/Local\/Temp\//.test(path)

export const isInside = (path: string, folder: string): boolean => path === folder || path.startsWith(`${folder}/`)

const STEPS_KEPT = 6

export function noteChange(files: Map<string, ChangedFile>, path: string, change: Change, step: Step): void {
  const before = files.get(path)
  files.delete(path)
  const isFresh = before?.change === 'written' && !isSettled(before)
  // A scratch file that came and went leaves nothing behind.
  if (change === 'deleted' && isFresh) return
  const steps = [...(before?.steps.slice(1 - STEPS_KEPT) ?? []), step]
  files.set(path, { path, change: isFresh ? 'written' : change, git: 'changed', ref: step.ref, steps })
}
