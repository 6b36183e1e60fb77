import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { asksForSummary, FULL, PLUGIN } from './claude-code/session.js'
import { bash, RULE, setUp, timesIn } from './claude-code/set-up.js'

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='

describe('the plugin in the real Claude Code', () => {
  test("passes the host's own check of a module, which is stricter than the compiler", async () => {
    const { box } = await setUp()
    const { status, stdout } = await box.startHost(['plugin', 'validate', join(box.home, PLUGIN)]).finish()
    expect(status, stdout).toBe(0)
  })

  test('keeps a rule, a job and the originals through five compactions and a resume', async () => {
    const { box, provider, start, sent, lastResult } = await setUp()
    const session = start()
    provider.enqueue({ thinking: 'Look first.', calls: [bash('seq 7000 7400')] })
    await session.say(`${RULE} Find out why refunds are a cent too high.`)
    const original = lastResult()
    provider.enqueue({ calls: [bash('sleep 600', { run_in_background: true })] })
    await session.say('Start the backfill.')
    const job = /ID: (\w+)/.exec(lastResult())?.[1] as string

    const ways = [
      () => session.say('/compact'),
      // Before the next prompt, which must still reach the model.
      () => provider.enqueue({ text: 'Done.', usage: FULL }) ?? session.say('Check the tax code.'),
      // In the middle of a turn, with signed reasoning in the history.
      () =>
        provider.enqueue({ thinking: 'Count.', calls: [bash('echo $((6 * 7))-unseen')], usage: FULL }) ??
        session.say('Count the orders.'),
      () => provider.enqueue({ overflow: true }) ?? session.say('Check the invoices.'),
      () => session.say('/compact the rounding'),
    ]
    for (const [index, compact] of ways.entries()) {
      await compact()
      if (index === 2) expect(sent()).toContain('42-unseen')
      await session.say(`What is the state of step ${index}?`)
      expect(session.compactions()).toHaveLength(index + 1)
      expect(timesIn(sent(), '# Threadkeep briefing')).toBe(1)
      expect(timesIn(sent(), RULE)).toBe(1)
      expect(timesIn(sent(), `What is the state of step ${index}?`)).toBe(1)
      expect(sent()).toContain(`Job (running): ${job}`)
      expect(sent()).not.toContain(original)
    }
    expect(sent()).toContain('Focus: the rounding')
    expect(session.compactions().map(({ trigger }) => trigger)).toEqual(['manual', 'auto', 'auto', 'auto', 'manual'])
    expect(session.notices().filter((line) => /^compacted .* 1 rule.* 1 running job\.$/.test(line))).toHaveLength(5)
    provider.enqueue({ calls: [{ name: 'TaskStop', input: { task_id: job } }] })
    await session.say('Stop the backfill.')
    await session.host.finish()

    const resumed = start('--continue')
    provider.enqueue({ calls: [{ name: 'mcp__threadkeep__search', input: { query: '7333' } }] }, () => ({
      calls: [{ name: 'mcp__threadkeep__recall', input: { ref: /\[(\d+)\] result/.exec(lastResult())?.[1] } }],
    }))
    await resumed.say('What did the first command print?')
    expect(sent()).toContain(RULE)
    expect(lastResult()).toContain(original)
    await resumed.say('/compact')
    await resumed.say('Carry on.')
    expect(timesIn(sent(), RULE)).toBe(1)
    await resumed.host.finish()

    expect(provider.requests.filter(asksForSummary)).toEqual([])
    expect(JSON.parse((await box.threadkeep('compactions', '--json')).stdout)).toHaveLength(6)
    // No command has run since the last turn, and nothing of ours or copied by the host counts as the user's.
    const document = readFileSync(join(box.data, 'sessions/LIVE-COMPRESSION.md'), 'utf8')
    expect(document).toContain('Carry on.')
    const found = JSON.parse((await box.threadkeep('query', 'what are the rules', '--json')).stdout)
    expect(timesIn(JSON.stringify(found), 'legacy')).toBe(1)
  })

  test('keeps the image of the message that set off a compaction', async () => {
    const { provider, start, sent } = await setUp()
    const session = start()
    await session.say(RULE)
    provider.enqueue({ text: 'Done.', usage: FULL })
    await session.say('Read the logs.')
    const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: PIXEL } }
    await session.say([{ type: 'text', text: 'What is wrong with this page?' }, image])
    expect(timesIn(sent(), '# Threadkeep briefing')).toBe(1)
    expect(timesIn(sent(), 'What is wrong with this page?')).toBe(1)
    expect(JSON.stringify(provider.requests.at(-1)?.messages)).toContain('"type":"image"')
  })

  test('keeps what came in during the turn that it cuts: a message, and the notice of a job', async () => {
    const { box, provider, start, sent } = await setUp()
    const session = start()
    const queued = 'And use tabs, not spaces.'
    const waitFor = (file: string) => `until [ -e ${file} ]; do sleep 0.05; done`
    await session.say(RULE)
    provider.enqueue(
      { calls: [bash(waitFor('started'), { run_in_background: true })] },
      { calls: [bash(`touch started; ${waitFor('queued')}`)], usage: FULL },
    )
    const turn = session.say('Reformat the code.')
    await session.host.waitFor((event) => event.subtype === 'task_notification')
    const uuid = randomUUID()
    session.host.send({ type: 'user', uuid, message: { role: 'user', content: queued } })
    await session.host.waitFor((event) => event.command_uuid === uuid)
    box.write(join(box.project, 'queued'), '')
    await turn
    expect(timesIn(sent(), '# Threadkeep briefing')).toBe(1)
    expect([queued, '<status>completed</status>'].map((part) => timesIn(sent(), part))).toEqual([1, 1])
  })

  test('gives a fork the originals behind its briefing, and a cleared session nothing', async () => {
    const { provider, start, sent, lastResult } = await setUp()
    const parent = start()
    for (const words of [RULE, 'Read the logs.', '/compact', 'Carry on.']) await parent.say(words)
    await parent.host.finish()
    const fork = start('--resume', parent.id(), '--fork-session')
    await fork.say('Try another way.')
    provider.enqueue({ calls: [{ name: 'mcp__threadkeep__recall', input: { ref: '3' } }] })
    await fork.say('What did I ask second?')
    expect(lastResult()).toMatch(/^\[3\].*\nRead the logs\.$/)
    for (const words of ['/compact', 'Carry on.']) await fork.say(words)
    expect(sent()).toContain(`[1] User: ${RULE}`)
    for (const words of ['/clear', 'Start afresh.', '/compact', 'Carry on.']) await fork.say(words)
    expect(sent()).toContain('Start afresh.')
    expect(sent()).not.toContain(RULE)
  })

  test('does not say of an interrupted command that it never ran', async () => {
    const { box, provider, start, sent } = await setUp()
    const session = start()
    provider.enqueue({ calls: [bash('touch begun; sleep 600')] })
    const turn = session.say('Run the migration.')
    await expect.poll(() => existsSync(join(box.project, 'begun'))).toBe(true)
    session.host.send({ type: 'control_request', request_id: '1', request: { subtype: 'interrupt' } })
    await turn
    for (const words of ['/compact', 'Carry on.']) await session.say(words)
    expect(sent()).toContain('Call (failed): $ touch begun')
  })

  test('restores the skill that was loaded and the file last edited', async () => {
    const { box, provider, start, sent } = await setUp()
    box.write('.claude/skills/release/SKILL.md', '---\ndescription: How to release\n---\nTag, then publish.\n')
    const session = start('--permission-mode', 'acceptEdits')
    provider.enqueue(
      { calls: [{ name: 'Skill', input: { skill: 'release' } }] },
      { calls: [{ name: 'Write', input: { file_path: join(box.project, 'CHANGES.md'), content: '# 2.0\n' } }] },
    )
    await session.say('Prepare the release.')
    await session.say('/compact')
    await session.say('Carry on.')
    expect(sent()).toMatch(/^\[\d+\] Skill.*release/m)
    expect(sent()).toMatch(/^\[\d+\] Changed.*CHANGES\.md/m)
  })

  test("gives a subagent neither its parent's briefing nor its tools", async () => {
    const { provider, start } = await setUp()
    const session = start()
    await session.say(RULE)
    const from = provider.requests.length
    const task = { description: 'Survey', prompt: 'Survey the tests.', run_in_background: false }
    provider.enqueue(
      { calls: [{ name: 'Agent', input: task }] },
      { calls: [{ name: 'mcp__threadkeep__recall', input: { ref: '1' } }] },
      { calls: [bash('echo one')] },
      { calls: [bash('echo two')], usage: FULL },
    )
    await session.say('Have the tests surveyed.')
    const own = () => provider.requests.slice(from).filter(({ headers }) => headers['x-claude-code-agent-id'])
    await expect.poll(() => own().at(-1)?.text).toContain('Some work was done.')
    expect(own().filter(({ text }) => text.includes('legacy_billing'))).toEqual([])
    expect(own().flatMap(({ toolNames }) => toolNames.filter((name) => name.includes('threadkeep')))).toEqual([])
    expect(session.notices().filter((line) => line.includes('compacted'))).toEqual([])
  })

  test('shows a flag once', async () => {
    const { provider, start } = await setUp()
    const session = start()
    await session.say('Never run git push.')
    provider.enqueue({ calls: [bash('git push --help >/dev/null 2>&1; git push origin main; true')] })
    await session.say('Tidy the readme.')
    await session.notice(/^flag, trust error: .*git push/)
    await session.say('Now the changelog.')
    await session.say('/compact')
    expect(session.notices().filter((line) => line.includes('trust error'))).toHaveLength(1)
  })

  test.for([
    ['its store is damaged', '.local/share/threadkeep/store.db', 'not a database, '.repeat(100), /store\.db/],
    ['its worker cannot start', `${PLUGIN}/hooks/launch.js`, 'export const WORKER = ["node", "gone.js"]', /gone\.js/],
    ['the rules are over half the window', '.local/share/threadkeep/settings.json', { window: 100 }, /must stay/],
  ] as const)('leaves the job to the host, and says so, where %s', async ([, file, content, cause]) => {
    const { box, start, sent } = await setUp()
    box.write(file, content)
    const session = start()
    await session.say(RULE)
    await session.say('Read the logs.')
    await session.say('/compact')
    await session.say('Carry on.')
    expect(sent()).toContain('Some work was done.')
    expect((await session.notice(/own compaction runs/)).text).toMatch(cause)
  })

  test.for(['exits', 'is killed'])('leaves no process behind when the host %s', async (how) => {
    const { box, start } = await setUp()
    const session = start()
    await session.say(RULE)
    await session.say('/compact')
    expect(box.processes().join('\n')).toContain('worker.js')
    await (how === 'exits' ? session.host.finish() : session.host.stop('SIGKILL'))
    await expect.poll(box.processes).toEqual([])
  })

  test('is gone after uninstall', async () => {
    const { box, provider, start } = await setUp()
    expect(await box.threadkeep('uninstall', 'claude-code')).toMatchObject({ status: 0 })
    const session = start()
    await session.say(RULE)
    await session.say('Read the logs.')
    await session.say('/compact')
    expect(provider.requests.filter(asksForSummary)).toHaveLength(1)
    expect(session.notices()).toEqual([])
  })
})
