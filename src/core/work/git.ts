import { excerpt } from '../text/excerpt.js'
import { contentWords, coverage } from '../text/words.js'
import type { Fact } from './facts.js'
import { type ChangedFile, isInside, isSettled, resolvePath, withFolders } from './files.js'
import { type Command, gitArguments, operands } from './shell.js'
import { programOutput, type Step } from './step.js'
import type { Work } from './work.js'

export const COMMITTED = /^\[([^\s\]]+)(?: [^\]\n]{0,40})? ([0-9a-f]{7,40})\] (.*)$/gm
export const PUSHED = /^ ?[ +*] ?(?:[0-9a-f]+\.{2,3}[0-9a-f]+|\[new branch\]) +\S+ -> (\S+)|Everything up-to-date/m
export const REFUSED = /^(?:error|fatal):|! \[(?:remote )?rejected\]|nothing (?:added )?to commit|no changes added/m
const LOGGED = /^([0-9a-f]{7,40}) (?:\([^)\n]{1,200}\) )?(\S.*)$/gm
const IGNORED = /ignored by one of your \.gitignore files:\n((?:(?!hint:).+\n)+)/
const ADD_FAILS = /pathspec|index\.lock|not a git repository/
const PULL_REQUEST = /https?:\/\/[^\s"]{1,200}\/(?:pull|merge_requests)\/\d+/
const STATUS_LINE =
  /^\s+(modified|new file|deleted|renamed|both modified): +(?:.* -> )?(\S.*)$|^([ MADRU?][MADRU?]|[MADR] |M) (?:\S+ -> )?(\S+)$/gm
const PR_STATES: Record<string, string> = {
  merge: 'merged',
  close: 'closed',
  ready: 'ready for review',
  reopen: 'reopened',
}
const JOINS = /^(?:merge|rebase|pull|cherry-pick|revert)$/
const COMMITS_KEPT = 40
export const UNPUSHED = 'no push seen'
const DETACHED = 'detached'
const UNDONE = 'undone by a reset'

interface Run {
  work: Work
  step: Step
  output: string
  /** Where the command ran. */
  folder: string
  succeeded: boolean
}

/** Replays a step's git and gh commands on the state of the work. */
export function noteGit(work: Work, step: Step): void {
  if (!step.commands.some(({ program }) => program === 'git' || program === 'gh')) return
  const output = programOutput(
    step.output.length > 40_000 ? `${step.output.slice(0, 20_000)}\n${step.output.slice(-20_000)}` : step.output,
  )
  const succeeded = step.outcome === 'ok' && !REFUSED.test(output)
  const commits = commitsIn(step, output, succeeded)
  for (const [command, folder] of withFolders(step.commands, step.folder)) {
    const run = { work, step, output, folder, succeeded }
    const [verb, ...args] = gitArguments(command)
    if (verb) work.usesGit = true
    if (JOINS.test(verb ?? '')) noteJoin(run, verb as string, args, commits.length > 0)
    if (command.program === 'gh' && command.args[0] === 'pr') notePullRequest(run, command)
    else if (verb === 'add') noteAdd(run, args, commits.length > 0)
    else if (verb === 'commit') noteCommit(run, args, commits.shift())
    else if (verb === 'push') notePush(run, args)
    else if (verb === 'reset' && succeeded) noteReset(run, args)
    else if (succeeded && (verb === 'rebase' || (verb === 'pull' && args.includes('--rebase')))) noteRebase(run)
    else if (verb === 'stash' && succeeded) noteStash(run, args)
    else if (verb === 'status') noteStatus(run, args)
    else if (verb === 'checkout' || verb === 'switch' || verb === 'branch') noteBranch(run, verb, args)
    else if (verb === 'restore' && succeeded && !args.includes('--staged')) revert(run, operands(args))
  }
}

interface Reported {
  branch?: string
  hash: string
  message: string
  /** Where the output says so. */
  index: number
}

/** The commits that a step made, in order. A quiet commit is known by the log that the step then prints. */
function commitsIn({ commands }: Step, output: string, succeeded: boolean): Reported[] {
  const reported = [...output.matchAll(COMMITTED)].map(({ 1: branch, 2: hash = '', 3: message = '', index }) => ({
    branch,
    hash,
    message,
    index,
  }))
  const verbs = commands.map((command) => gitArguments(command)[0])
  if (reported.length > 0 || !succeeded || verbs.indexOf('log') < verbs.lastIndexOf('commit')) return reported
  const made = verbs.filter((verb) => verb === 'commit').length
  const logged = [...output.matchAll(LOGGED)].slice(0, made).reverse()
  return logged.length < made
    ? []
    : logged.map(({ 1: hash = '', 2: message = '' }) => ({ hash, message, index: output.length }))
}

const isOurs = ({ work, folder }: Run) => work.folder === '' || isInside(folder, work.folder)

/** The folder that a pattern's first wildcard is in. */
function beforeGlob(path: string): string {
  const star = path.indexOf('*')
  return star < 0 ? path : path.slice(0, Math.max(0, path.lastIndexOf('/', star)))
}

function filesUnder({ work, folder }: Run, paths: string[]): ChangedFile[] {
  // Without a known folder, git's relative paths can only be matched by their ends.
  const matches = (file: string, path: string) =>
    folder === '' ? path === '' || `/${file}/`.includes(`/${path}/`) : isInside(file, path)
  if (paths.length === 0) return []
  const resolved = paths.map((path) => resolvePath(beforeGlob(path), folder))
  return [...work.files.values()].filter(
    (file) => !isSettled(file) && !file.path.includes('/.git/') && resolved.some((each) => matches(file.path, each)),
  )
}

const wholeTree = (run: Run) => filesUnder(run, [isOurs(run) ? run.work.folder : run.folder])

function noteAdd(run: Run, args: string[], hasCommitted: boolean): void {
  const ignored = filesUnder(run, IGNORED.exec(run.output)?.[1]?.trim().split('\n') ?? [])
  for (const file of ignored) file.git = 'clean'
  // Where the commit after it fails, the files are staged all the same.
  const mayHaveWorked = run.step.commands.length > 1 && !ADD_FAILS.test(run.output)
  if (!run.succeeded && !hasCommitted && !mayHaveWorked) return
  const paths = operands(args)
  for (const file of paths.length > 0 ? filesUnder(run, paths) : wholeTree(run)) file.git = 'staged'
}

/** A command that can stop on a conflict. Going on from one commits what was staged, even if it stops again. */
function noteJoin(run: Run, verb: string, args: string[], hasCommitted: boolean): void {
  const { work, step, output, succeeded } = run
  const stops = /^CONFLICT \(/m.test(output)
  if (args.includes('--continue') && (succeeded || hasCommitted || stops))
    for (const file of wholeTree(run)) if (file.git === 'staged') file.git = 'committed'
  if (stops) work.conflict = { verb, ref: step.ref }
  else if (succeeded) work.conflict = undefined
}

function revert(run: Run, paths: string[]): void {
  for (const file of filesUnder(run, paths)) if (file.change !== 'written') run.work.files.delete(file.path)
}

function noteCommit(run: Run, args: string[], reported: Reported | undefined): void {
  const { work, step } = run
  if (!reported && !run.succeeded) return
  if (!isOurs(run)) work.otherRepositories.add(run.folder)
  if (work.conflict?.verb !== 'rebase') work.conflict = undefined
  const all = args.some((arg) => /^(?:-[a-z]*a[a-z]*|--all)$/.test(arg))
  const named = filesUnder(run, args.includes('--') ? args.slice(args.indexOf('--') + 1) : [])
  for (const file of wholeTree(run)) {
    if (file.git !== 'staged' && !named.includes(file) && !(all && file.change !== 'written')) continue
    // Adding a folder passes over what git ignores, so a new file is surely in only if it is named somewhere.
    const name = file.path.slice(file.path.lastIndexOf('/') + 1)
    const isSure =
      file.change !== 'written' || run.output.includes(name) || step.commands.some(({ text }) => text.includes(name))
    file.git = isSure ? 'committed' : 'clean'
    file.committedAt = step.ref
  }
  // A commit may hold files that the human made.
  for (const [, name = ''] of [...run.output.matchAll(/^ create mode \d+ (\S+)$/gm)].slice(0, 20)) {
    const path = resolvePath(name, work.folder)
    const isKnown = [...work.files.keys()].some((known) => `/${known}`.endsWith(`/${name}`))
    if (!isKnown && isOurs(run))
      work.files.set(path, { path, change: 'written', git: 'committed', ref: step.ref, steps: [] })
  }
  // What a commit calls a rename was not deleted.
  for (const [, name = ''] of run.output.matchAll(/^ rename .{0,400}?([^/{}\s]{1,100})\}? \(\d+%\)$/gm)) {
    for (const file of work.files.values())
      if (file.change === 'deleted' && file.path.endsWith(`/${name}`)) work.files.delete(file.path)
  }
  const given = args[args.findIndex((arg) => /^(?:-[a-z]*m|--message)$/.test(arg)) + 1] ?? ''
  const message =
    reported?.message ?? (given.startsWith('-') ? '' : given.replace(/^\$\(cat <<.*\n/, '').split('\n', 1)[0]) ?? ''
  const branch = reported?.branch ?? work.facts.get('Branch')?.subject
  const amended = args.includes('--amend') ? amendedCommit(work, message, branch) : undefined
  if (amended) work.facts.delete(amended)
  const subject = excerpt(`${reported?.hash ?? ''} ${message}`, 130) || (amended?.subject ?? 'made')
  const size = /^ (\d+ files? changed)/m.exec(run.output.slice(reported?.index ?? run.output.length))?.[1]
  work.facts.set({ topic: 'Commit', subject, state: UNPUSHED, lines: size ? [size] : [], ref: step.ref })
  work.facts.keepNewest('Commit', COMMITS_KEPT)
  // A rebase detaches the head, and then puts the amended commit back on its branch.
  const home = branch === DETACHED && amended ? work.commitBranches.get(amended.subject) : branch
  if (home) work.commitBranches.set(subject, home)
  if (reported && branch && branch !== DETACHED && isOurs(run)) work.setBranch(branch, step.ref)
}

/** The branch's last commit that no reset undid. One from before the branch, or in a rebase, is known by its message. */
function amendedCommit({ facts, commitBranches }: Work, message: string, branch: string | undefined): Fact | undefined {
  const standing = facts.list('Commit').filter(({ state }) => state !== UNDONE)
  const words = contentWords(message)
  const likeness = ({ subject }: Fact) => (words.size === 0 ? 1 : coverage(words, contentWords(subject)))
  return (
    standing.findLast(
      ({ subject }) => branch !== DETACHED && [undefined, branch].includes(commitBranches.get(subject)),
    ) ??
    standing
      .filter((commit) => likeness(commit) > 0.5)
      .sort((a, b) => likeness(a) - likeness(b))
      .at(-1)
  )
}

const commitsOnBranch = ({ facts, commitBranches }: Work) =>
  facts
    .list('Commit')
    .filter(
      ({ subject, state }) =>
        state !== UNDONE && [undefined, facts.get('Branch')?.subject].includes(commitBranches.get(subject)),
    )

/** A reset takes commits off the branch: a counted few, all after a named one, or all that the remote lacks. */
function noteReset(run: Run, args: string[]): void {
  const [target = ''] = operands(args)
  const commits = commitsOnBranch(run.work)
  const back = /^HEAD(?:~(\d*)|(\^+))$/.exec(target)
  const named = /^[\da-f]{7,40}$/.test(target)
    ? commits.findIndex(({ subject }) => subject.startsWith(target.slice(0, 7)))
    : -1
  const unpushed = /^(?:origin|upstream)\/|^@\{u/.test(target) ? commits.filter(({ state }) => state === UNPUSHED) : []
  const dropped = back
    ? commits.slice(-(back[2]?.length ?? Number(back[1] || 1)))
    : named >= 0
      ? commits.slice(named + 1)
      : unpushed
  for (const commit of dropped) commit.state = UNDONE
  if (args.includes('--hard')) run.work.conflict = undefined
  for (const file of run.work.files.values()) {
    if (dropped.some(({ ref }) => ref === file.committedAt) && isSettled(file))
      file.git = args.includes('--soft') ? 'staged' : 'changed'
  }
  if (args.includes('--hard')) revert(run, [run.work.folder])
}

function noteStash(run: Run, args: string[]): void {
  const [verb = 'push'] = args[0]?.startsWith('-') ? [] : args
  const takesNew = args.some((arg) => /^(?:-u|--include-untracked)$/.test(arg))
  if (verb === 'push' || verb === 'save') {
    for (const file of wholeTree(run))
      if (run.work.tracks(file.path) && (takesNew || file.change !== 'written')) file.git = 'stashed'
  } else if (verb === 'pop' || verb === 'apply')
    for (const file of run.work.files.values()) if (file.git === 'stashed') file.git = 'changed'
}

/** A rebase gives commits new hashes. Those that were pushed may be upstream already, so only the others lose theirs. */
function noteRebase({ work, output }: Run): void {
  if (!output.includes('Successfully rebased')) return
  for (const commit of commitsOnBranch(work)) {
    if (commit.state === UNPUSHED) work.facts.reword(commit, commit.subject.replace(/^[\da-f]{7,40} /, '(rebased) '))
  }
}

function notePush({ work, output, succeeded }: Run, args: string[]): void {
  const reported = PUSHED.exec(output)
  if ((!reported && !succeeded) || args.some((arg) => /^(?:--delete|-d|--dry-run|-n)$/.test(arg))) return
  work.conflict = undefined
  const named = operands(args)[1]?.split(':')[0]
  const branch = named && named !== 'HEAD' ? named : work.facts.get('Branch')?.subject
  for (const commit of work.facts.list('Commit')) {
    const its = work.commitBranches.get(commit.subject)
    if (commit.state === UNPUSHED && (!its || !branch || its === branch || its === reported?.[1]))
      commit.state = 'pushed'
  }
}

/** `git status` also sees what the human changed or committed outside the conversation. */
function noteStatus(run: Run, args: string[]): void {
  const { work, step, output } = run
  if (!isOurs(run) || (step.outcome !== 'ok' && !output.includes('On branch'))) return
  const branch =
    /^On branch (\S+)/m.exec(output) ??
    (args.some((arg) => /^-s?b|--branch/.test(arg)) ? /^## (\S+?)(?:\.\.\.|$)/m.exec(output) : null)
  if (branch?.[1]) work.setBranch(branch[1], step.ref)
  // The output of a status that a commit followed is already out of date.
  const later = step.commands.slice(step.commands.findIndex((command) => gitArguments(command)[0] === 'status') + 1)
  if (later.some((command) => /^(?:commit|stash|checkout|reset)$/.test(gitArguments(command)[0] ?? ''))) return
  if (/^On branch /m.test(output) && !/unmerged|still merging|in progress|currently/i.test(output))
    work.conflict = undefined
  if (/^Your branch is up to date with/m.test(output)) notePush({ ...run, succeeded: true }, [])
  const listed = [...output.matchAll(STATUS_LINE)].filter((match) => match[3] !== '??').slice(0, 200)
  const isWhole =
    operands(args).length === 0 && !step.commands.some(({ program }) => /^(?:head|tail|grep|wc)$/.test(program))
  if (isWhole || output.includes('working tree clean')) {
    const untracked = [...output.matchAll(/^(?:\?\? |\t)(\S+)\/$/gm)].map((match) => `/${match[1]}/`)
    for (const file of wholeTree(run)) {
      const isListed =
        output.includes(file.path.slice(file.path.lastIndexOf('/') + 1)) ||
        untracked.some((each) => `/${file.path}`.includes(each))
      if (!isListed && work.tracks(file.path)) file.git = 'clean'
    }
  }
  const known = [...work.files.values()]
  for (const [, word, longPath, code, shortPath] of listed) {
    const name = (longPath ?? shortPath ?? '').trim()
    const path = resolvePath(name, run.folder)
    const file = work.files.get(path) ?? known.find((each) => each.path.endsWith(`/${name}`))
    const change =
      word === 'deleted' || code?.includes('D')
        ? 'deleted'
        : word === 'new file' || code?.includes('A')
          ? 'written'
          : 'edited'
    if (!file) work.files.set(path, { path, change, git: 'changed', ref: step.ref, steps: [] })
    else if (isSettled(file)) file.git = 'changed'
  }
}

function noteBranch(run: Run, verb: string, args: string[]): void {
  if (!run.succeeded || !isOurs(run)) return
  if (verb === 'checkout' && args.includes('--')) revert(run, args.slice(args.indexOf('--') + 1))
  const asked =
    verb === 'branch'
      ? args[0] === '-m'
        ? args.at(-1)
        : undefined
      : /^-[bBcC]$/.test(args[0] ?? '')
        ? args[1]
        : undefined
  const shown =
    args[0] === '--show-current' && run.step.commands.length === 1 ? /^\S+$/.exec(run.output.trim())?.[0] : undefined
  const branch = /Switched to (?:a new )?branch '([^']+)'/.exec(run.output)?.[1] ?? asked ?? shown
  if (branch) run.work.setBranch(branch, run.step.ref)
}

function notePullRequest({ work, step, output, succeeded }: Run, { args }: Command): void {
  const verb = args[1] ?? ''
  const url = PULL_REQUEST.exec(output)?.[0]
  if (verb === 'create' && url) {
    const title = args[args.findIndex((arg) => arg === '--title' || arg === '-t') + 1]
    const subject = excerpt(title === 'pr' ? url : `${url} ${title}`, 220)
    work.facts.set({
      topic: 'PR',
      subject,
      state: args.includes('--draft') ? 'opened as a draft' : 'opened',
      ref: step.ref,
    })
  } else if (verb === 'view' && succeeded && (args[2] ?? '-').startsWith('-')) {
    // Without a number, gh shows the current branch's.
    const number = /"number": ?(\d+)|^number:\t(\d+)|^(\d+)$/m.exec(output.slice(0, 4000))?.slice(1).find(Boolean)
    const subject = url ?? (number && `#${number}`)
    if (subject && !work.facts.get('PR', subject))
      work.facts.set({ topic: 'PR', subject: excerpt(subject, 220), ref: step.ref })
  } else if (Object.hasOwn(PR_STATES, verb) && succeeded) {
    const number = /^\d+$/.test(args[2] ?? '') ? `#${args[2]}` : undefined
    const subject = (number ? work.facts.get('PR', number) : work.facts.list('PR').at(-1))?.subject ?? number
    const state = args.includes('--auto') ? 'set to merge' : args.includes('--undo') ? 'draft' : PR_STATES[verb]
    if (subject) work.facts.set({ topic: 'PR', subject, state, ref: step.ref })
  }
}
