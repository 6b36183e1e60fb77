import { expect, test } from 'vitest'
import { parseToml, tomlTable } from './toml-table.js'

const server = (command: string) => tomlTable('config.toml', 'a server', ['servers', 'threadkeep'], { command })
const edit = server('C:\\zoë\'s "bin"\\node')
const serversIn = (text?: string) => parseToml('', text).servers

test.each([
  'model = "a" # mine\n',
  '\uFEFFmodel = "a"\r\n\r\n[servers.other]\r\ncommand = "x"\r\n# the end\r\n',
  'limit = 9223372036854775807\nsince = 2020-01-02\n\n',
])('%j takes the table once, and comes back byte for byte', (text) => {
  const added = edit.add(text)
  expect(added.startsWith(text)).toBe(true)
  expect(serversIn(added)).toMatchObject({ threadkeep: { command: 'C:\\zoë\'s "bin"\\node' } })
  expect(edit.add(added)).toBe(added)
  expect(edit.remove(added)).toBe(text)
})

test('a last line with no end gets one', () => {
  expect(edit.remove(edit.add('a = 1 # one'))).toBe('a = 1 # one\n')
})

test('a file that holds nothing else goes', () => {
  expect(edit.remove(edit.add(undefined))).toBeUndefined()
})

const GROWN = `a = 1

[servers.threadkeep]
command = "old"
# for now
enabled = false

# About trust.
[hooks.state]
x = 1

[servers."threadkeep".tools.record]
approval = "always"
`

test('what was added to the table survives an update, and goes with the table', () => {
  expect(serversIn(server('new').add(GROWN))).toEqual({
    threadkeep: { command: 'new', enabled: false, tools: { record: { approval: 'always' } } },
  })
  expect(edit.remove(GROWN)).toBe('a = 1\n\n# About trust.\n[hooks.state]\nx = 1\n')
})

test.each([
  ['a = 1\nb = \n', 'config.toml is not valid TOML (line 2).'],
  ['servers = { other = { command = "x" } }\n', 'Cannot edit servers.threadkeep in config.toml safely.'],
  ['a = """\n[servers.threadkeep]\nb\n"""\n[servers.threadkeep]\n', 'Cannot edit servers.threadkeep'],
])('%j is refused', (text, message) => {
  expect(() => edit.add(text)).toThrow(message)
})
