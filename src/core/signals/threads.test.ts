import { describe, expect, it } from 'vitest'
import { call, type Script, say, user } from '../../../test/support/histories/index.js'
import { task, timedFold } from '../../../test/support/live.js'
import { groupByTopic } from './threads/same-topic.js'
import { threadsOf } from './threads.js'
import { wellsOf } from './wells.js'

const REFUNDS = task('Fix the rounding of partial refunds in the invoice totals.', ['src/refund.ts'])
const DARK_MODE = task('Can you build a dark theme toggle for the settings page?', ['web/theme.css', 'web/toggle.ts'])
const BACKUPS = task('Schedule nightly database backups to cold storage.', ['ops/backup.sh'])
const threadsIn = (script: Script) => threadsOf(timedFold(script))
const statuses = (script: Script) => threadsIn(script).map(({ status }) => status)

describe('threads', () => {
  it("names each topic in the user's words", () => {
    expect(threadsIn([...REFUNDS, ...DARK_MODE, ...BACKUPS])).toMatchObject([
      { id: 'thread-1', status: 'main', name: 'Fix the rounding of partial refunds in the invoice totals' },
      { status: 'resolved', name: 'build a dark theme toggle for the settings page?' },
      { status: 'active', files: ['backup.sh'] },
    ])
  })

  it('prefers a name with more than one topic word', () => {
    const request = 'do we need a new policy? the registry cache has an offline mode'
    expect(threadsIn(task(request, [], 'No new policy is needed.'))[0]?.name).toMatch(/^the registry cache/)
  })

  it('keeps follow-ups, chores and a passing question in their thread', () => {
    const aside = [user('Which port does the staging proxy listen on?'), say('Port 8443.')]
    const script = [...REFUNDS, ...task('yes, do that', ['src/tax.ts']), ...aside, ...task('commit and push', [])]
    expect(threadsIn(script)).toHaveLength(1)
    expect(threadsIn([...REFUNDS, ...task('Fix the merge conflicts and push.', ['src/other.ts'])])).toHaveLength(1)
  })

  it('goes back to an earlier thread, and gives every entry to just one', () => {
    const fold = timedFold([
      ...REFUNDS,
      ...DARK_MODE,
      ...task('Partial refunds need banker rounding.', ['src/refund.ts']),
    ])
    const threads = threadsOf(fold)
    expect(threads.map(({ ranges }) => ranges.length)).toEqual([2, 1])
    const covered = threads.flatMap(({ ranges }) => ranges).reduce((sum, [from, to]) => sum + to - from + 1, 0)
    expect(covered).toBe(fold.lastRef)
  })

  it('keeps its ids as the conversation grows', () => {
    const script = [...REFUNDS, ...DARK_MODE, ...BACKUPS]
    const final = threadsIn(script).map(({ id }) => id)
    for (let length = 1; length < script.length; length++) {
      const ids = threadsIn(script.slice(0, length)).map(({ id }) => id)
      expect(ids).toEqual(final.slice(0, ids.length))
    }
  })

  it('parks a branch that was put off, or left with work owed', () => {
    expect(statuses([...REFUNDS, ...DARK_MODE, user("Let's park this for now."), say('Fine.'), ...BACKUPS])[1]).toBe(
      'parked',
    )
    const todo = call('TodoWrite', { todos: [{ content: 'Style the footer', status: 'pending' }] }, 'ok')
    expect(statuses([...REFUNDS, ...DARK_MODE.toSpliced(1, 0, todo), ...BACKUPS])[1]).toBe('parked')
  })

  it('follows a redirect', () => {
    const redirect = { action: 'redirect', on: 'dark theme', not: 'refunds', afterRef: 999 } as const
    expect(threadsOf(timedFold([...REFUNDS, ...DARK_MODE], [redirect])).map(({ status }) => status)).toEqual([
      'parked',
      'main',
    ])
  })

  it('suggests a fork once a branch has work of its own', () => {
    const more = [...task('Give the dark theme softer borders.', ['web/border.css']), ...task('yes', ['web/toggle.ts'])]
    expect(threadsIn([...REFUNDS, ...DARK_MODE])[1]?.suggestFork).toBe(false)
    expect(threadsIn([...REFUNDS, ...DARK_MODE, ...more])[1]?.suggestFork).toBe(true)
  })

  it('groups threads on one topic', () => {
    const names = ['fix refund rounding', 'dark theme toggle', 'rounding of refunds is off', 'fix the tests']
    expect(groupByTopic(names.map((name) => ({ name }))).map((group) => group.length)).toEqual([2, 1, 1])
  })
})

it('lets a gravity well fade as the work moves on', () => {
  const strengthOf = (name: string, script: Script) => {
    const fold = timedFold(script)
    return wellsOf(fold, threadsOf(fold)).find((well) => well.name.startsWith(name))?.strength ?? 0
  }
  const early = [...REFUNDS, ...task('yes', ['src/refund.ts'])]
  for (const name of ['refund.ts', 'Fix the rounding'])
    expect(strengthOf(name, [...early, ...DARK_MODE, ...BACKUPS])).toBeLessThan(strengthOf(name, early))
})
