import { describe, expect, it } from 'vitest'
import { afterRounds, chores, compacted } from '../../../test/support/compacting.js'
import { call, type Script, say, shell, turn, user } from '../../../test/support/histories/index.js'

const edit = (path: string) => call('edit', { path, old_string: 'a', new_string: 'b' }, 'ok')
const read = call('read', { path: 'src/db.ts' }, 'const pool = 1')

function looseEnds(script: Script): string[] {
  const [, list = ''] = /^Loose ends:\n((?:- .*\n)+)/m.exec(compacted([...chores(3), ...script]).text) ?? []
  return list.split('\n').flatMap((line) => (line ? line.slice(2).replace(/\[\d+\]/g, '[n]') : []))
}

describe('loose ends', () => {
  const theory = 'The pool is likely closed twice. Let me fix this.'

  it('are absent where nothing is unfinished', () => {
    expect(compacted(chores(4)).text).not.toContain('Loose ends')
  })

  it('quote what the agent said it would do, until it acts', () => {
    const start = [user('Fix the crash.'), { ...read, text: theory }]
    expect(looseEnds(start)).toEqual([`You said at [n], and have changed nothing since: "${theory}"`])
    expect(looseEnds([...start, edit('src/db.ts')])).toEqual([])
  })

  it('show no secret in such a quote', () => {
    const text = `Let me log in with the token ghp_${'x9Yz'.repeat(9)} and list the open issues.`
    expect(looseEnds([user('List the issues.'), { ...read, text }]).join()).toContain('the token [secret] and')
  })

  it('say that a deed is done, so that it is not done twice', () => {
    const filing = (failed: boolean) => [
      user('File a bug.'),
      call('create_issue', { title: 'Crash' }, 'B-7', { failed }),
    ]
    expect(looseEnds(filing(false))).toEqual(['Call [n] is done, and the user has not been told.'])
    expect(looseEnds(filing(true))).toEqual([])
  })

  it('count what is not committed, not pushed or outside version control', () => {
    const commit = shell('git add -A && git commit -m "Fix it"', '[main 1a2b3c4] Fix it')
    const edits = ['src/b.ts', '.git/hooks/pre-push', '/tmp/scratch.ts'].map(edit)
    expect(looseEnds([user('Fix it.'), edit('src/a.ts'), commit, ...edits, say('It is fixed.')])).toEqual([
      'Changed files with no commit seen; 1 commit with no push seen; 1 file changed outside version control and not seen restored (see State).',
    ])
  })

  it('name a rebase that stopped, until it goes on and commits what was staged', () => {
    const stopped = shell('git rebase main', 'CONFLICT (content): Merge conflict in src/a.ts', { failed: true })
    const start = [user('Rebase it.'), stopped, edit('src/a.ts')]
    expect(looseEnds(start)).toEqual([
      '`git rebase` stopped on a conflict at [n], and was not seen to finish.',
      'Changed files with no commit seen (see State).',
    ])
    expect(looseEnds([...start, shell('git add src/a.ts && git rebase --continue', 'Successfully rebased')])).toEqual(
      [],
    )
  })

  it('count the todos as the list last showed them, whoever worked on it', () => {
    const added = ['Parse', 'Print'].map((subject, at) => call('TaskCreate', { subject }, `Task #${at + 1} created`))
    const list = call('TaskList', {}, '#2 [completed] Print\n#1 [completed] Parse\n#3 [pending] Ship [blocked by #2]')
    const { ledger } = compacted([...chores(3), user('Build it.'), ...added, list])
    expect(ledger.items.filter(({ kind }) => kind === 'todo').map(({ text, state }) => `${text}: ${state}`)).toEqual([
      '#1 Parse: done',
      '#2 Print: done',
      '#3 Ship: pending',
    ])
    expect(looseEnds([user('Build it.'), ...added, list])).toEqual(['1 open todo (see Owed).'])
  })

  it('point at a question that waits', () => {
    expect(looseEnds(turn('Fix it.', 'It is fixed. Shall I push it?'))).toEqual([
      'The user has not answered your question at [n] (see Owed).',
    ])
  })

  it('do not pile up when a briefing is read back', () => {
    const { text } = afterRounds([[...chores(3), user('Fix the crash.'), { ...read, text: theory }], chores(3)])
    expect(text).not.toContain('You said at')
  })
})

describe('old replies', () => {
  const options =
    'The linter strips the comment.\n\nOptions:\n1. Allow unused comments. That is quick.\n2. Pin the version\n\nI recommend option 1.'
  const textAfter = (answer: string) =>
    compacted([...turn('Why is it stripped?', options), ...turn(answer, 'It is changed.'), ...chores(5)], {
      budget: 3000,
    }).text

  it('lose the options that nobody took, and keep those agreed to', () => {
    const passedOver = textAfter('Restructure the code so that it needs no comment.')
    expect(passedOver).toContain('The linter strips the comment.')
    expect(passedOver).not.toMatch(/Allow unused|That is quick|option 1/)
    expect(textAfter('ok, go with that')).toContain('Allow unused comments')
  })

  it('say more than "Done."', () => {
    const { text } = compacted(
      [...turn('Document the limit.', 'Done. The page on limits has a section on it.'), ...chores(9)],
      { budget: 700 },
    )
    expect(text).toContain('Done. The page on limits')
  })

  it('mark an intention that no edit followed', () => {
    const text = 'Let me also clear the table after each test, since all of the tests share the one default database.'
    const textWith = (step: ReturnType<typeof call>) =>
      compacted([user('Fix the tests.'), { ...step, text }, say('They pass.'), ...chores(3)], { budget: 3000 }).text
    expect(textWith(read)).toContain(`Agent (working; no edit followed): ${text}`)
    expect(textWith(edit('test/db.ts'))).toContain(`Agent (working): ${text}`)
  })
})

describe('a long turn', () => {
  const saying = (text: string) => ({ ...read, text })
  const later = Array.from({ length: 12 }, (_, index) => saying(`Part ${index} holds ${index + 2} callers.`))

  it('keeps its early findings, and not how things stood on the way', () => {
    const finding = 'The test fails because `visibleRect` returns the whole frame outside a scroll view.'
    const early = [saying('One failure left!'), saying(finding)]
    const textOf = (steps: Script) => compacted([...chores(3), user('Fix the tests.'), ...steps], { budget: 3000 }).text
    expect(textOf(early)).toContain('One failure left!')
    expect(textOf([...early, ...later])).not.toContain('One failure left!')
    expect(textOf([...early, ...later])).toContain(finding)
  })

  it('shows none of the reasoning that a text opens with', () => {
    const { text } = compacted([
      ...chores(3),
      user('Fix it.'),
      saying('<think>Maybe the cache?</think>\nThe pool leaks.'),
    ])
    expect(text).toContain('Agent (working): The pool leaks.')
  })
})

describe('what is over', () => {
  it('includes checks that failed together and passed one by one', () => {
    const failed = shell('npm run lint && npm test', 'error: 1 problem', { failed: true })
    const failures = (...later: Script) =>
      compacted([...chores(3), user('Fix it.'), failed, ...later]).ledger.items.filter(({ kind }) => kind === 'failure')
    expect(failures(shell('npm run lint', 'All checks passed'))).toHaveLength(1)
    expect(failures(shell('npm run lint', 'All checks passed'), shell('npm test', '4 passed'))).toEqual([])
  })

  it('includes a finished list of todos, which is not shown as owed', () => {
    const todos = call('TodoWrite', { todos: [{ content: 'Parse', status: 'completed' }] }, 'ok')
    expect(compacted([...chores(3), user('Build it.'), todos, say('It is built.')]).text).not.toContain('## Owed')
  })
})

it('shows a line that a pasted log repeats once', () => {
  const log = Array.from({ length: 40 }, () => 'at div\nat main').join('\n')
  const { text } = compacted([...chores(3), user(`Fix this warning:\n${log}`), read])
  expect(text.match(/at div/g)).toHaveLength(1)
})

describe('commits', () => {
  it('are known by the log where they were quiet', () => {
    const script = 'git commit -q -F a.txt && git add b.ts && git commit -q -F b.txt && git log --oneline -3'
    const log = '2222222 (HEAD -> main) Print it\n1111111 Parse it\n0000000 An older one'
    const { text } = compacted([...chores(3), user('Commit it.'), shell(script, log), say('It is in.')])
    expect(text.match(/Commit \(.*/g)).toEqual([
      'Commit (no push seen): 1111111 Parse it',
      'Commit (no push seen): 2222222 Print it',
    ])
  })

  it('hold what a failed attempt staged, and leave nothing owed of a file that git ignores', () => {
    const ignored = 'The following paths are ignored by one of your .gitignore files:\nspecs/plan.md\nhint: Use -f'
    const attempt = shell('git add src/a.ts specs/plan.md && git commit -m "Fix"', ignored, { failed: true })
    const retry = shell('git commit -m "Fix"', '[main 1a2b3c4] Fix')
    expect(
      looseEnds([user('Fix it.'), edit('src/a.ts'), edit('specs/plan.md'), attempt, retry, say('It is in.')]),
    ).toEqual(['1 commit with no push seen (see State).'])
  })
})

describe('the task in hand', () => {
  it('is the whole proposal that a yes agreed to, its code too', () => {
    const code = Array.from({ length: 30 }, (_, index) => `const step${index} = ${index}`).join('\n')
    const proposal = say(`The steps would be:\n\n\`\`\`\n${code}\n\`\`\`\n\nWant me to update the plan?`)
    expect(compacted([...chores(4), user('How would it go?'), proposal, user('yes'), read]).text).toContain('step29')
  })

  it('is what was asked under a pasted page', () => {
    const page = Array.from(
      { length: 200 },
      (_, index) => `tool${index} - A helper that sorts the lists of team ${index}`,
    )
    const { text } = compacted([...turn(`${page.join('\n')}\n\nadd tool7 and open a pr`, 'It is added.'), ...chores(4)])
    expect(text).toContain('add tool7 and open a pr')
    expect(text).not.toContain('tool100')
  })

  it('marks what the user overruled, and shows what an edit took out', () => {
    const theory = { ...read, text: 'We should exclude the metadata folders, because they skew the count.' }
    const revert = call(
      'edit',
      { path: 'a.ts', old_string: 'skip(metadata)\nskip(settings)\ncount()', new_string: 'count()' },
      'ok',
    )
    const objection = [user('no, revert that'), { ...revert, text: "You're right, they belong in the count." }]
    const { text } = compacted([...chores(3), user('Fix the count.'), theory, ...objection])
    expect(text).toMatch(/Agent \(working; overruled at \d+\): We should exclude/)
    expect(text).toContain('| - skip(metadata)')
  })

  it('may be limited to looking, which makes no rule', () => {
    const rulesOf = (words: string) =>
      compacted([...turn(words, 'It works.'), ...chores(3)]).ledger.items.filter(({ kind }) => kind === 'rule')
    expect(rulesOf("Don't change anything yet, just check that it works.")).toEqual([])
    expect(rulesOf("Don't change anything without asking me.")).toHaveLength(1)
  })
})
