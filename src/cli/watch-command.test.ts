import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { CLI, ROOT, scratchFolder, threadkeep } from '../../test/support/command.js'
import { linesOf, prompt, reply } from '../../test/support/transcripts.js'

const LINES = linesOf('pi', [prompt('Never push to main.'), reply('Understood.'), prompt('Always run the linter.')])
const PATIENCE = { timeout: 15_000 }

describe('threadkeep watch', { timeout: 30_000 }, () => {
  it.each(['SIGINT', 'SIGTERM'] as const)('keeps the document current, and stops cleanly on %s', async (signal) => {
    const home = scratchFolder()
    const document = join(home, 'vault/sessions/LIVE-COMPRESSION.md')
    const child = spawn(process.execPath, [CLI, 'watch', 'later.jsonl', '--out', 'vault'], {
      cwd: home,
      env: { HOME: home },
    })
    onTestFinished(() => void child.kill('SIGKILL'))
    let output = ''
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text))
    await expect.poll(() => output, PATIENCE).toContain(document)
    for (const line of LINES) appendFileSync(join(home, 'later.jsonl'), line)
    await expect.poll(() => readFileSync(document, 'utf8'), PATIENCE).toContain('Always run the linter.')
    child.kill(signal)
    expect(await once(child, 'close')).toEqual([0, null])
    expect(output).toMatch(/not there yet[\s\S]*24 hours[\s\S]*\npi-one: .*\n$/)
  })
})

describe('threadkeep ingest', { timeout: 30_000 }, () => {
  it('prints each id, goes on past bad files, and gives the same ids again', () => {
    const home = scratchFolder()
    writeFileSync(join(home, 'pi.jsonl'), LINES.join(''))
    writeFileSync(join(home, 'bad.json'), '{"messages": [')
    const run = () =>
      threadkeep(home, ['ingest', 'missing', 'pi.jsonl', 'bad.json', join(ROOT, 'examples/refund-bug.json')])
    const first = run()
    expect(first).toEqual({
      status: 2,
      stdout: expect.stringMatching(/^pi-one\nopenai-chat-\w{12}\n$/),
      stderr: expect.stringMatching(/^threadkeep: Cannot read missing: .*\nthreadkeep: bad\.json: .*cut short\.\n$/),
    })
    expect(readFileSync(join(home, 'data/sessions/pi-one/LIVE-COMPRESSION.md'), 'utf8')).toContain(
      'Never push to main.',
    )
    expect(run()).toEqual(first)
  })
})
