import { describe, expect, it } from 'vitest'
import { afterRounds, chores, compacted, section, statesOf } from '../../../test/support/compacting.js'
import { call, type Script, say, shell, user, work } from '../../../test/support/histories/index.js'
import type { Entry } from '../conversation/entry.js'
import { foldLog } from '../ledger/fold.js'

const edit = (path: string) => call('edit', { path, old_string: 'a', new_string: 'b' }, 'ok')
const failing = (command: string, output: string) => shell(command, output, { failed: true })
const doing = (...steps: Script): Script => [user('Do the work.'), ...steps, say('That is all.'), ...chores(2)]
const stateAfter = (...steps: Script) => section(compacted(doing(...steps)), 'State')

describe('git', () => {
  const commit = shell('git add src/a.ts && git commit -m "Fix a"', '[topic 1a2b3c4] Fix a\n 1 file changed')

  it('tells committed files from the rest, and pushed commits from the rest', () => {
    const second = shell('git commit -qam "Fix c"', '')
    expect(
      stateAfter(
        edit('src/a.ts'),
        edit('lib/c.ts'),
        commit,
        shell('git push', '   0f0f0f0..1a2b3c4  topic -> topic'),
        second,
        edit('src/b.ts'),
      ),
    ).toBe(
      [
        'Branch: topic',
        'Commit (pushed): 1a2b3c4 Fix a',
        'Commit (no push seen): Fix c',
        'Changed (no commit seen): src/: b.ts',
        'Changed (committed): lib/: c.ts',
        'Changed (committed): src/: a.ts',
      ].join('\n'),
    )
  })

  it('lists an amended commit once, past a reset and on a new branch', () => {
    const state = stateAfter(
      commit,
      shell('git checkout -b next && git commit -am Docs', '[next 2b3c4d5] Docs'),
      shell('git reset --soft HEAD~1 && git commit --amend --no-edit', '[next 3c4d5e6] Fix a'),
    )
    expect(state).toContain('3c4d5e6 Fix a')
    expect(state).not.toContain('1a2b3c4')
  })

  it('knows which commit a rebase stopped to amend', () => {
    const later = shell('git commit -am Docs', '[topic 2b3c4d5] Docs')
    const state = stateAfter(commit, later, shell('git commit --amend --no-edit', '[detached HEAD 3c4d5e6] Fix a'))
    expect(state).toContain('2b3c4d5')
    expect(state).not.toContain('1a2b3c4')
  })

  it('takes no failed commit or push for done', () => {
    expect(stateAfter(edit('a.ts'), failing('git commit -am Fix', 'husky: hook failed'))).toMatch(
      /^(?![\s\S]*Commit \()[\s\S]*Changed \(no commit seen\): a\.ts/,
    )
    expect(stateAfter(commit, shell('git push | tail', ' ! [rejected] topic -> topic (fetch first)'))).toContain(
      'Commit (no push seen)',
    )
  })

  it('learns from git status what happened outside the conversation', () => {
    const state = stateAfter(edit('src/a.ts'), shell('git status --short', ' M docs/guide.md\n'))
    expect(state).toBe('Changed (no commit seen): docs/: guide.md\nChanged (committed or ignored): src/: a.ts')
  })

  it('takes a commit back on a reset, and its hash on a rebase', () => {
    expect(
      stateAfter(
        commit,
        shell('git reset --hard HEAD~1', 'HEAD is now at 0f0f0f0'),
        shell('git push', 'Everything up-to-date'),
      ),
    ).toContain('Commit (undone by a reset): 1a2b3c4')
    expect(
      stateAfter(commit, shell('git rebase main', 'Successfully rebased and updated refs/heads/topic.')),
    ).toContain('Commit (no push seen): (rebased) Fix a')
  })

  it('has files pending again after a soft reset, and apart while they are stashed', () => {
    expect(stateAfter(edit('src/a.ts'), commit, shell('git reset --soft HEAD~1', ''))).toContain(
      'Changed (no commit seen): src/: a.ts',
    )
    expect(
      stateAfter(
        edit('a.ts'),
        shell('git stash', 'Saved'),
        shell('git status', 'nothing to commit, working tree clean'),
      ),
    ).toContain('Changed (stashed')
  })

  it('follows the shell into folders', () => {
    const steps = [
      shell("cd web && sed -i 's/a/b/' app.ts", ''),
      edit('api/app.ts'),
      shell('cd web && git add . && git commit -m Web', '[main 1234567] Web'),
    ]
    expect(stateAfter(...steps)).toContain('Changed (no commit seen): api/: app.ts\nChanged (committed): web/: app.ts')
  })

  it('follows branches and pull requests', () => {
    const state = stateAfter(
      shell('git checkout -b fix/x', ''),
      shell('gh pr create --title "Fix x" --body y', 'https://example.com/o/r/pull/12'),
      shell('gh pr merge 12', ''),
    )
    expect(state).toBe('Branch: fix/x\nPR (merged): https://example.com/o/r/pull/12 Fix x')
  })

  it('carries the state through a read-back, where later calls override it', () => {
    const result = afterRounds([
      doing(commit, edit('src/b.ts')),
      doing(shell('git commit -am "Fix b" && git push', '[topic 5d6e7f8] Fix b')),
    ])
    expect(section(result, 'State')).toBe(
      'Branch: topic\nCommit (pushed): 1a2b3c4 Fix a\nCommit (pushed): 5d6e7f8 Fix b\nChanged (committed): src/: b.ts',
    )
  })
})

describe('a check', () => {
  const red = failing(
    'npm test',
    `${'✓ adds\n'.repeat(300)}FAIL tax.test.ts > rounds\nAssertionError: expected 3 to be 2\n${'✓ adds\n'.repeat(300)}Tests 1 failed | 600 passed`,
  )

  it('shows the lines that matter for as long as it fails', () => {
    expect(section(afterRounds([doing(red), chores(4), chores(4)]), 'State')).toBe(
      'Check (failed): npm test\n  | FAIL tax.test.ts > rounds\n  | AssertionError: expected 3 to be 2\n  | Tests 1 failed | 600 passed',
    )
  })

  it('is no longer failing once a rerun passes, in a later round too', () => {
    const result = afterRounds([doing(red), doing(shell('npm test', 'Tests 601 passed'))])
    expect(section(result, 'State')).toBe('Check (passed): npm test\n  | Tests 601 passed')
    expect(statesOf(result, 'failure', '')).toEqual([])
  })

  it("is not cleared by another language's tests", () =>
    expect(stateAfter(red, shell('pytest', '4 passed'))).toContain('Check (failed): npm test\n'))

  it('is not cleared by a narrower run', () =>
    expect(stateAfter(red, shell('npm test -- cart', '4 passed'))).toContain('Check (failed): npm test\n'))

  it('says when files changed after it', () =>
    expect(stateAfter(shell('go test ./...', 'ok pkg'), edit('a.go'))).toContain('Check (passed; files changed since)'))

  it.each([
    ['pytest -q | tail -3', '2 failed, 9 passed', 'failed'],
    ['cargo test 2>&1 | tail', 'test result: ok. 9 passed; 0 failed', 'passed'],
    ['npx tsc --noEmit | head', '', 'no errors shown'],
    ['cd web && uv run pytest', 'Exit code 1\nImportError: no module', 'failed'],
  ])('reads %s with "%s" as %s', (command, output, state) =>
    expect(stateAfter(shell(command, output))).toContain(`Check (${state})`),
  )

  it.each(['echo "npm test"', 'npm install test-utils', 'npm ci', 'cat build.log'])('is not %s', (command) =>
    expect(stateAfter(shell(command, 'ok'))).toBe(''),
  )
})

describe('an error', () => {
  const denied = failing(`API_TOKEN=${'q7Zr'.repeat(8)} terraform apply`, 'Error: access denied')

  it('stays, without its secret, until the same command works', () => {
    expect(stateAfter(denied)).toBe('Error: $ API_TOKEN=[secret] terraform apply\n  | Error: access denied')
    expect(stateAfter(denied, shell('terraform apply -auto-approve', 'Done'))).toBe('')
  })

  it('is not a search that found nothing', () =>
    expect(stateAfter(failing('ls nope', 'ls: nope: No such file'))).toBe(''))
})

describe('owed work', () => {
  const started = shell('npm run dev', 'Command running in background with ID: dev7')
  const owedAfter = (...rounds: Script[]) => section(afterRounds(rounds.map((steps) => doing(...steps))), 'Owed')

  it('names a job until it ends', () => {
    expect(owedAfter([started], [])).toBe('Job (running): dev7 $ npm run dev')
    expect(owedAfter([started], [call('BashOutput', { bash_id: 'dev7' }, '<status>running</status>')])).toContain(
      'dev7',
    )
    expect(owedAfter([started], [call('KillShell', { shell_id: 'dev7' }, 'Killed')])).toBe('')
  })

  it('keeps only the latest job that watches one run', () => {
    const watch = (run: number, id: string) =>
      shell(`gh run watch ${run} --interval 9`, `Process running with session ID ${id}`)
    const result = compacted([...chores(3), user('Watch CI.'), watch(7, 'a1'), watch(8, 'b2'), watch(7, 'c3')])
    expect(statesOf(result, 'job', 'gh run watch').sort()).toEqual(['ended', 'running', 'running'])
    expect(statesOf(result, 'job', 'a1')).toEqual(['ended'])
  })

  it('takes a mistyped test command for no failure', () => {
    const typo = shell('cargo test a b', "error: unexpected argument 'b' found", { failed: true })
    expect(statesOf(compacted([...chores(3), user('Test it.'), typo]), 'failure', 'cargo')).toEqual([])
  })

  it('starts no job from what a file says', () =>
    expect(owedAfter([call('read', { path: 'a' }, 'Command running in background with ID: x1')])).toBe(''))

  it("takes a long command's result from the poll that saw it end", () => {
    const slow = call('exec_command', { cmd: 'cargo test' }, 'Process running with session ID 81\nOutput:\n')
    const poll = call('write_stdin', { session_id: 81 }, 'Process exited with code 101\nOutput:\nerror: 2 failed')
    expect(stateAfter(slow, poll)).toContain('Check (failed): cargo test')
  })

  it('replays todos to their present state', () => {
    const add = (id: number, subject: string) => call('TaskCreate', { subject }, `Task #${id} created successfully`)
    const update = (taskId: string, status: string) => call('TaskUpdate', { taskId, status }, 'Updated')
    expect(
      owedAfter(
        [add(1, 'Parse'), add(2, 'Print'), add(3, 'Pack')],
        [update('1', 'completed'), update('2', 'in_progress')],
      ),
    ).toBe('Todo (in progress): #2 Print\nTodo (pending): #3 Pack\nTodo (done): #1 Parse')
    expect(owedAfter([add(1, 'Parse'), update('1', 'in_progress'), say('Begun.'), ...chores(4)])).toMatch(
      /^Todo \(in progress; not updated for \d turns/,
    )
    const list = (...todos: [string, string][]) =>
      call('update_plan', { plan: todos.map(([step, status]) => ({ step, status })) }, 'ok')
    expect(owedAfter([list(['Old', 'pending'])], [list(['Done', 'completed'], ['New', 'pending'])])).toBe(
      'Todo (pending): New\nTodo (done): Done',
    )
  })

  it('does not owe a todo that the rest of its list overtook', () => {
    const add = (id: number) => call('TaskCreate', { subject: `Step ${id}` }, `Task #${id} created successfully`)
    const update = (taskId: string, status: string) => call('TaskUpdate', { taskId, status }, 'Updated')
    const result = compacted([
      ...doing(add(1), add(2), add(3), update('1', 'in_progress'), update('2', 'completed'), update('3', 'completed')),
      ...chores(2),
    ])
    expect(statesOf(result, 'todo', 'Step 1')).toEqual(['overtaken'])
    expect(section(result, 'Owed')).toBe('')
  })

  it('owes a plan only until the agent reports back', () => {
    const plan = call(
      'ExitPlanMode',
      { plan: '# Split the parser\n1. Move the lexer\n2. Move the printer' },
      'Approved',
    )
    expect(section(compacted([user('Plan it.'), plan, ...work(6)]), 'Owed')).toBe(
      'Plan (approved): Split the parser\n  1. Move the lexer\n  2. Move the printer',
    )
    expect(owedAfter([plan])).toBe('')
  })
})

describe('a result with no exit status', () => {
  it.each([
    ['mvn test', '[ERROR] Tests run: 4, Failures: 1', 'Check (failed)'],
    ['npm test', 'Command timed out after 60s', 'Check (failed)'],
    ['pytest', 'bash: pytest: command not found', 'Check (failed)'],
    ['cargo test', '{"returncode":101,"stdout":"boom"}', 'Check (failed)'],
    ['npm run build', 'Compiling...', 'Check (no errors shown)'],
    ['git merge topic', 'CONFLICT (content): Merge conflict in a.ts', 'Error: $ git merge topic'],
    ['git commit -am x', 'husky - pre-commit script failed (code 1)', 'Error: $ git commit'],
  ])('of %s, "%s", is %s', (command, output, state) => {
    const shown = stateAfter(shell(command, output))
    expect(shown).toContain(state)
    expect(shown).not.toContain('Commit (')
  })

  it.each(['User denied this tool call.', 'Execution was cancelled by the user', '{"approved":false}'])(
    '"%s" is a rejection',
    (output) => {
      const result = compacted(doing(shell('git commit -am x && git push', output)))
      expect(section(result, 'State')).toBe('')
      expect(statesOf(result, 'rejected', 'git commit')).toEqual(['rejected'])
    },
  )

  it("of the user's own tool is read for errors, jobs and secrets", () => {
    const started = call('start_export', {}, '{"job_id":"exp_9","status":"running"}')
    const result = compacted(
      doing(
        call('refund', { order: 7 }, '{"success":false,"error":"card expired"}'),
        started,
        call('set_var', { name: 'DB_PASSWORD', value: 'plainword' }, 'ok'),
      ),
    )
    expect([statesOf(result, 'failure', 'card expired'), statesOf(result, 'job', 'exp_9')]).toEqual([
      ['unfixed'],
      ['running'],
    ])
    expect(result.text).not.toContain('plainword')
    expect(
      statesOf(
        compacted(doing(started, call('export_status', { id: 'exp_9' }, '{"status":"completed"}'))),
        'job',
        'exp_9',
      ),
    ).toEqual(['ended'])
  })

  it('names a process put in the background, until it is killed', () => {
    const started = shell('nohup node server.js > log 2>&1 &', '[1] 4821')
    expect(
      [doing(started), doing(started, shell('kill 4821', ''))].map((script) =>
        statesOf(compacted(script), 'job', '4821'),
      ),
    ).toEqual([['running'], ['ended']])
  })
})

describe('a call', () => {
  it('has no effect when the user rejects it', () => {
    const log: Entry[] = [
      { kind: 'call', message: 0, id: 'a', name: 'Bash', input: { command: 'git commit -am x && npm test' } },
      { kind: 'result', message: 1, callId: 'a', text: '[main 1234567] x', outcome: 'rejected' },
    ]
    const { work, dialogue } = foldLog(log)
    expect([...work.facts.list('Commit'), ...work.facts.list('Check')]).toEqual([])
    expect(dialogue.moments).toMatchObject([{ outcome: 'rejected' }])
  })

  it("is understood through the user's table of tools", () => {
    const script = doing(call('put_doc', { path: 'notes/plan.md', content: 'x' }, 'ok'))
    expect(section(compacted(script), 'History')).toContain('Call (ok): put_doc path=notes/plan.md content=x')
    expect(section(compacted(script, { tools: { put_doc: 'write' } }), 'State')).toBe(
      'Changed: notes/: plan.md [written]',
    )
  })

  it('is found inside a script, and in a patch', () => {
    const patch = JSON.stringify('*** Begin Patch\n*** Add File: src/new.go\n+func ParseAll() {}\n*** End Patch')
    const steps = [
      call('exec', { input: `await tools.apply_patch(${patch})` }, 'ok'),
      call('exec', { input: 'await tools.exec_command({cmd:"go vet ./..."})' }, '{"exit_code":0}'),
    ]
    expect(stateAfter(...steps)).toMatch(/^Check \(passed\): go vet \.\/\.\.\.\nChanged: src\/: new\.go \[written/)
  })
})
