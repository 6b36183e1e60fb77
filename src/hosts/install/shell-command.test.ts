import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { lastingPath } from './setup.js'
import { shellCommand } from './shell-command.js'

test('a POSIX shell gets each word as it is', () => {
  const words = ["zoë's home", '$HOME `id` $(id)', '"a" \\ * ~ ; #', 'plain/path.js']
  expect(execFileSync('/bin/sh', ['-c', shellCommand(['printf', '%s\n', ...words])], { encoding: 'utf8' })).toBe(
    `${words.join('\n')}\n`,
  )
})

test('PowerShell is told to run the first word, and any kind of single quote is doubled', () => {
  expect(shellCommand(['C:\\Program Files\\node.exe', "C:\\o'b’s $x\\a.js"], 'powershell')).toBe(
    "& 'C:\\Program Files\\node.exe' 'C:\\o''b’’s $x\\a.js'",
  )
})

test("Homebrew's Node is named by a path that outlasts an upgrade", () => {
  expect(lastingPath('/opt/homebrew/Cellar/node@22/22.1.0_1/bin/node')).toBe('/opt/homebrew/opt/node@22/bin/node')
  expect(lastingPath('/usr/bin/node')).toBe('/usr/bin/node')
})
