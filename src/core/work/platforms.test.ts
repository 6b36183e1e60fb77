import { expect, it } from 'vitest'
import { chores, compacted, section } from '../../../test/support/compacting.js'
import { call, type Script, say, shell, user } from '../../../test/support/histories/index.js'
import { commandsIn, onlyLooks } from './shell.js'
import { argument } from './tools.js'

const edit = (path: string) => call('edit', { path, old_string: 'a', new_string: 'b' }, 'ok')
const stateAfter = (...steps: Script) =>
  section(compacted([user('Do the work.'), ...steps, say('That is all.'), ...chores(2)]), 'State')

it.each([
  [['bash', '-lc', 'npm test'], 'npm test'],
  [['/bin/zsh', '-l', '-c', 'npm test'], 'npm test'],
  [['C:\\Windows\\powershell.exe', '-NoProfile', '-Command', 'npm test'], 'npm test'],
  [['cmd', '/c', 'npm', 'test'], 'npm test'],
  [['git', '-c', 'core.pager=cat', 'commit'], 'git -c core.pager=cat commit'],
  [['bash', '-lc', { toString: 1 }], ''],
])('finds the script in %j', (command, script) => expect(argument({ command }, 'command')).toBe(script))

it.each([
  ['npm.cmd test', ['npm', 'test']],
  ['npx.cmd vitest test\\a.test.ts', ['vitest', 'test/a.test.ts']],
  ['.\\gradlew.bat test', ['gradlew', 'test']],
  ['"C:\\Program Files\\Git\\git.exe" status', ['git', 'status']],
  ['\\rm my\\ file', ['rm', 'my file']],
])('reads the words of %s', (script, words) => {
  expect(commandsIn(script).flatMap(({ program, args }) => [program, ...args])).toEqual(words)
})

it.each(['/dev/null', 'NUL', '$null'])('takes output to %s for no write', (target) => {
  expect(commandsIn(`git status > ${target}`).map(onlyLooks)).toEqual([true])
})

it('sees a commit of files that are named with backslashes', () => {
  const commit = shell(
    'git.exe add src\\a.ts; git.exe commit -m "Fix a"',
    '[topic 1a2b3c4] Fix a\r\n 1 file changed\r\n',
  )
  const state = stateAfter(edit('src\\a.ts'), edit('src\\b.ts'), commit)
  expect(state).toContain('Changed (committed): src/: a.ts')
  expect(state).toContain('Changed (no commit seen): src/: b.ts')
})

it.each(['/tmp/a.ts', '/var/folders/x/T/a.ts', 'C:\\Users\\me\\AppData\\Local\\Temp\\a.ts'])(
  'expects no commit of %s',
  (path) => expect(stateAfter(shell('git status', 'On branch topic'), edit(path))).not.toContain('no commit seen'),
)
