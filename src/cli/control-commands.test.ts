import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { scratchFolder, threadkeep } from '../../test/support/command.js'
import { linesOf, prompt, reply } from '../../test/support/transcripts.js'

const RULE = 'Never push to the main branch.'
const LINES = linesOf('claude-code', [prompt(RULE), reply('Understood.'), prompt('Rename the tax module.')])

function ingested() {
  const home = scratchFolder()
  const [file, vault] = [join(home, 'one.jsonl'), join(home, 'vault')]
  writeFileSync(file, LINES.slice(0, 2).join(''))
  const run = (...args: string[]) => threadkeep(home, args)
  const id = run('ingest', file, '--out', vault).stdout.trim()
  return { run, file, id, document: join(vault, 'sessions', 'LIVE-COMPRESSION.md') }
}

describe('the control commands', () => {
  it('change the live document and the next briefing', () => {
    const { run, document } = ingested()
    expect(run('ledger').stdout).toMatch(/^rule-1 +active +Never push/)
    expect(run('correct', 'reword', 'rule-1', 'Push', 'to', 'branches', 'only.').status).toBe(0)
    expect(run('pin', 'rate = 1.07').stdout).toBe('Pinned "rate = 1.07"\n')
    expect(run('redirect', 'refunds', '--not', 'invoices').status).toBe(0)
    expect(readFileSync(document, 'utf8')).toContain('Push to branches only.')
    const { stdout } = run('resume')
    for (const text of ['Push to branches only.', 'rate = 1.07', 'Focus: refunds, not invoices'])
      expect(stdout).toContain(text)
    expect(stdout).not.toContain(RULE)
  })

  it('read what the transcript has gained, and do without one that is gone', () => {
    const { run, file } = ingested()
    appendFileSync(file, LINES[2] as string)
    expect(run('query', 'what is still open').stdout).toContain('Rename the tax module.')
    rmSync(file)
    expect(run('fork', 'thread-1')).toMatchObject({ status: 0, stdout: expect.stringContaining('Rename the tax') })
  })

  it.each(['', 'Here is the context:\n'])('carry rules and pins into a new conversation, after %j', (leadIn) => {
    const { run, file } = ingested()
    run('pin', 'rate = 1.07')
    const pasted = [prompt(leadIn + run('resume').stdout), reply('Ready.')]
    writeFileSync(`${file}.2.jsonl`, linesOf('claude-code', pasted, 'two').join(''))
    const inNew = ['-c', run('ingest', `${file}.2.jsonl`).stdout.trim()]
    const items: { id: string; text: string }[] = JSON.parse(run('ledger', '--json', ...inNew).stdout)
    expect(items.map(({ text }) => text)).toEqual([RULE, 'rate = 1.07'])
    expect(run('resume', ...inNew).stdout).toContain(`(standing): ${RULE}`)
    run('correct', 'lift', items[0]?.id as string, ...inNew)
    expect(run('resume', ...inNew)).toMatchObject({ status: 0, stdout: expect.not.stringContaining(RULE) })
  })

  it('name the cause of an error, and exit with 3 on a refusal', () => {
    const { run } = ingested()
    expect(run('correct', 'drop', 'rule-9')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no item "rule-9"'),
    })
    expect(run('redirect')).toMatchObject({ status: 2, stderr: expect.stringContaining('Give a topic') })
    expect(run('resume', '--budget', '10')).toMatchObject({ status: 3, stdout: '' })
  })
})

describe('forget', () => {
  it("deletes the documents under --out, and a killed writer's copy, but not the user's notes", () => {
    const { run, id, document } = ingested()
    const [copy, note] = [`${document}.12345`, `${document}.mine.md`]
    for (const path of [copy, note]) writeFileSync(path, RULE)
    expect(run('forget', id).status).toBe(0)
    expect([document, copy, note].map((path) => existsSync(path))).toEqual([false, false, true])
  })
})
