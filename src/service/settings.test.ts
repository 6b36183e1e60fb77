import { join } from 'node:path'
import { expect, it } from 'vitest'
import { scratchFolder } from '../../test/support/command.js'
import { writeFile } from '../../test/support/now.js'
import { readSettings } from './settings.js'

function read(content: string | Buffer) {
  const home = scratchFolder()
  writeFile(join(home, 'settings.json'), content)
  return readSettings(home)
}

it('reads a file with a byte order mark and CRLF, and takes an empty one for the defaults', () => {
  expect(read('\uFEFF{\r\n"window": 9000\r\n}\r\n').window).toBe(9000)
  expect(read('\n')).toEqual({ requiredChecks: [] })
})

it.each([
  ['{\n"window": 9000,\n}', /not valid JSON: .* on line 3/],
  [Buffer.from('\uFEFF{}', 'utf16le'), /UTF-16/],
  ['[]', /not a JSON object/],
])('names what is wrong with %j', (content, cause) => expect(() => read(content)).toThrow(cause))
