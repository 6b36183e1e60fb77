import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { scratchFolder, threadkeep } from '../../test/support/command.js'
import { LINES_HOSTS, linesOf, prompt, reply } from '../../test/support/transcripts.js'
import { progressBar } from './stream-transcript.js'

const acts = [
  prompt('Never rename the public exports.'),
  ...Array.from({ length: 150 }, (_, index) => [
    prompt(`Why is part ${index} slow?`),
    reply(`It sorts ${index} times.`),
  ]).flat(),
]
/** Enough to be streamed. */
const padding = `${JSON.stringify({ type: 'progress', data: 'x'.repeat(2 ** 20) })}\n`.repeat(33)

function compactAs(home: string, name: string, text: string) {
  writeFileSync(join(home, name), text)
  return threadkeep(home, ['compact', name, '--json', '--budget', '1000'])
}

it.each(LINES_HOSTS)('gives the same for a long %s transcript as when it is read whole', (host) => {
  const home = scratchFolder()
  const lines = linesOf(host, acts).map((line) => line.trimEnd())
  const text = `${lines.slice(0, 9).join('\n')}\nnot JSON\n${padding}${lines.slice(9).join('\n')}\n{"type":"us`
  const streamed = compactAs(home, 'long.jsonl', text)
  expect(JSON.parse(streamed.stdout)).toMatchObject({ status: 'compacted', receipt: { skipped: { length: 2 } } })
  expect(streamed).toEqual(compactAs(home, 'long.txt', text))
})

it("reads a long file of a provider's messages whole", () => {
  const lines = ['x '.repeat(17 * 2 ** 20), 'Done.'].map((content) => ({ role: 'assistant', content }))
  const text = [{ role: 'user', content: 'Go.' }, ...lines].map((each) => `${JSON.stringify(each)}\n`).join('')
  expect(JSON.parse(compactAs(scratchFolder(), 'long.jsonl', text).stdout).receipt.format).toBe('openai-chat')
})

it('draws how far the reading is', () => {
  expect(progressBar(100e6, 500e6)).toBe(`Reading ${'█'.repeat(6)}${'░'.repeat(24)} 100 of 500 MB`)
})
