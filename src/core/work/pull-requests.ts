import { excerpt } from '../text/excerpt.js'
import type { Run } from './git-run.js'
import type { Command } from './shell.js'

const PULL_REQUEST = /https?:\/\/[^\s"]{1,200}\/(?:pull|merge_requests)\/\d+/
const PR_STATES: Record<string, string> = {
  merge: 'merged',
  close: 'closed',
  ready: 'ready for review',
  reopen: 'reopened',
}

export function notePullRequest({ work, step, output, succeeded }: Run, { args }: Command): void {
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
