import { readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import type { ProviderRequest } from '../support/provider-server/index.js'
import { appServer, codex } from './drivers/codex.js'
import { BRIEFING, FULL, RULE, setUp, timesIn } from './drivers/set-up.js'
import { testSandbox } from './harness/test-sandbox.js'

describe('in the real Codex', () => {
  test.each([false, true])('doctor agrees with Codex on which hooks run (linked CODEX_HOME: %s)', async (isLinked) => {
    const box = testSandbox('codex')
    codex.configure(box, 'http://127.0.0.1:9')
    box.write('.codex/hooks.json', { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'true' }] }] } })
    if (isLinked) {
      box.env.CODEX_HOME = join(box.home, 'link')
      symlinkSync('.codex', box.env.CODEX_HOME)
    }
    await codex.afterInstall?.(box)
    const doctor = () => box.threadkeep('doctor', 'codex')

    expect((await box.threadkeep('install', 'codex')).stdout).toContain('not trusted')
    const { hooks, setHooks } = await appServer(box)
    const trusted = async () => (await hooks()).filter(({ trustStatus }) => trustStatus === 'trusted')
    expect(await trusted()).toMatchObject([{ command: 'true' }])
    expect(await doctor()).toMatchObject({ status: 1, stdout: expect.stringContaining('not trusted') })

    await setHooks(({ currentHash }) => ({ trusted_hash: currentHash }))
    expect(await trusted()).toEqual(await hooks())
    expect(await doctor()).toMatchObject({ status: 0, stdout: expect.stringContaining('Codex: installed\n') })

    await setHooks(({ eventName }) => ({ enabled: eventName !== 'sessionStart' }))
    expect(await doctor()).toMatchObject({ status: 1, stdout: expect.stringContaining('switched off: SessionStart.') })

    expect(await box.threadkeep('uninstall', 'codex')).toMatchObject({ status: 0 })
    expect(await hooks()).toMatchObject([{ command: 'true', trustStatus: 'trusted' }])
    expect(readFileSync(join(box.home, '.codex/config.toml'), 'utf8')).not.toContain('mcp_servers')
  })

  test('a briefing is not cut at the size where Codex cuts what a hook adds', async () => {
    const { start, sent } = await setUp(codex)
    const rules = Array.from(
      { length: 150 },
      (_, at) => `Never deploy service-${at} before team ${at * 7} has signed off the rollout plan in writing.`,
    )
    const agent = await start()
    for (let at = 0; at < rules.length; at += 10) await agent.say(rules.slice(at, at + 10).join(' '))
    await agent.compact()
    await agent.say('Go on.')
    const briefing = sent().slice(sent().indexOf(BRIEFING))
    expect(briefing.length).toBeGreaterThan(12_000)
    expect(rules.filter((rule) => !briefing.includes(rule))).toEqual([])
  })

  test("a subagent that compacts gets nothing of its parent's ledger", async () => {
    const { box, reply, start, turns, summaries } = await setUp(codex)
    const isOfSubagent = ({ headers }: ProviderRequest) => 'x-openai-subagent' in headers
    const ofSubagent = [{ ...codex.shell('true'), usage: FULL }, codex.tool('state', {}), 'Surveyed.']
    const either = (request: ProviderRequest) => (isOfSubagent(request) ? ofSubagent.shift() : undefined) ?? 'Done.'
    const input = JSON.stringify({ message: 'compact now' })
    const spawn = {
      type: 'function_call',
      call_id: 'spawn',
      namespace: 'multi_agent_v1',
      name: 'spawn_agent',
      arguments: input,
    }
    const agent = await start()
    await agent.say(RULE)
    reply({ extra: [spawn] }, ...Array(6).fill(either))
    await agent.say('Have the tests surveyed.')
    await expect.poll(() => ofSubagent).toEqual([])
    expect(summaries.filter(isOfSubagent)).toHaveLength(1)
    for (const { text } of turns.filter(isOfSubagent)) expect(text).not.toContain('legacy/')
    expect(timesIn((await box.threadkeep('list')).stdout, 'codex-')).toBe(1)
  })

  test('one worker serves all the hooks', async () => {
    const { box, reply, start, stored } = await setUp(codex)
    const workers = () => box.processes().filter((command) => command.includes('worker.js'))
    const agent = await start()
    await agent.say(RULE)
    await stored('Done.')
    const first = workers()
    reply('Read.')
    await agent.say('Read the logs.')
    await stored('Read.')
    expect(first).toHaveLength(1)
    expect(workers()).toEqual(first)
  })

  test('`codex exec` stores its turn and exits', async () => {
    const { box, reply } = await setUp(codex)
    reply('The one reply.')
    expect(await box.startHost(['exec', RULE]).finish()).toMatchObject({ status: 0 })
    await expect.poll(box.processes).toEqual([])
    expect((await box.threadkeep('export')).stdout).toContain('The one reply.')
  })
})
