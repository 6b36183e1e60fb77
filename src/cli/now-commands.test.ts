import { existsSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { scratchFolder, threadkeep } from '../../test/support/command.js'
import { writeFile, writeSession } from '../../test/support/now.js'
import { prompt, reply } from '../../test/support/transcripts.js'
import { takeRequest } from '../service/now/mailbox.js'

const LAST_REQUEST = 'Now make the worker retry 3×, and log "gave up" after that.'
const ACTS = [
  prompt("Let's go with Redis for the job queue."),
  reply('Set up.'),
  prompt("Actually, let's go with Postgres for the job queue."),
  reply('Moved over.'),
  prompt(LAST_REQUEST),
  reply('It retries. Next step: add the dead-letter table.'),
]

function project(folder?: string) {
  const home = scratchFolder()
  const transcript = writeSession(home, 'claude-code', 'one', ACTS, folder)
  threadkeep(home, ['ingest', transcript])
  writeFile(join(home, '_state/active-tasks.json'), '[{"task_id":"T-7","status":"in_flight","title":"Load test"}]')
  return { home, data: join(home, 'data'), transcript, run: (...args: string[]) => threadkeep(home, args) }
}

describe('now and recover', { timeout: 120_000 }, () => {
  it('resume canary: the snapshot alone gives the decision, task, next action and last request', () => {
    const { data, transcript, run } = project()
    expect(run('now', '--yes', '--force').status).toBe(0)
    expect(takeRequest('claude-code-one', data)).toEqual({ yes: true, force: true })
    expect(run('notes', 'dead-letter').stdout).toContain('Where the work stood')
    rmSync(transcript)
    for (const name of readdirSync(data)) if (name !== 'compaction') rmSync(join(data, name), { recursive: true })

    expect(run('recover').stdout.split('\n').slice(4).join('\n')).toMatchInlineSnapshot(`
      "## Next action
      Stated by the agent: Next step: add the dead-letter table.

      ## The user's last request [5] (answered)
      > Now make the worker retry 3×, and log "gave up" after that.

      The agent replied: It retries. Next step: add the dead-letter table.

      ## The user's decisions in force (the later word wins)
      - [3] decision: Actually, let's go with Postgres for the job queue.

      ## Active tasks
      - board T-7 (in_flight): Load test
      "
    `)
    const snapshot = run('recover', '-c', 'claude', '--json').stdout
    expect(snapshot).not.toContain('Redis')
    expect(JSON.parse(snapshot).latest_turn.request).toBe(LAST_REQUEST)
    expect(readdirSync(data)).toEqual(['compaction'])
  })

  it('tells a script why nothing was done', () => {
    const { data, run } = project()
    expect(run('now')).toMatchObject({ status: 0, stdout: expect.stringContaining('nothing to gain') })
    expect(run('now', '--force')).toMatchObject({
      status: 3,
      stdout: expect.stringMatching(/board T-7 \(in_flight\): Load test\n.*--yes/),
    })
    expect(JSON.parse(run('now', '--force', '--json').stdout).status).toBe('needs-confirmation')
    expect(existsSync(join(data, 'compaction'))).toBe(false)
  })

  it("never falls back on another project's conversation", () => {
    const { run } = project('/elsewhere')
    expect(run('now', '--force')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('No conversation of this project'),
    })
    expect(run('now', '--force', '-c', 'claude').status).toBe(0)
    expect(run('recover')).toMatchObject({ status: 2, stderr: expect.stringContaining('no snapshot in this project') })
  })

  it('names a damaged snapshot', () => {
    const { data, run } = project()
    writeFile(join(data, 'compaction/claude-code-one.json'), '{"version":1}')
    for (const args of [[], ['-c', 'claude-code-one']])
      expect(run('recover', ...args)).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('is not a whole snapshot'),
      })
  })
})
