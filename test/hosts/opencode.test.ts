import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { databaseIn, opencode } from './drivers/opencode.js'
import { BRIEFING, FULL, RULE, SUMMARY, setUp } from './drivers/set-up.js'
import { DUMMY_KEY } from './harness/sandbox.js'

const task = (more = {}) => ({
  calls: [
    { name: 'task', input: { description: 'Survey', prompt: 'Survey the tests.', subagent_type: 'general', ...more } },
  ],
})

describe('in the real OpenCode', () => {
  test("a subagent gets OpenCode's own summary, and nothing of its parent's ledger", async () => {
    const { box, reply, start, turns, summaries, stored } = await setUp(opencode)
    const agent = await start()
    reply(task(), { ...opencode.shell('true'), usage: FULL }, opencode.tool('state', {}), 'Surveyed.', 'All done.')
    await agent.say(`${RULE} Have the tests surveyed.`)
    const ofSubagent = [...summaries, ...turns.slice(1, 4)]
    expect(summaries).toHaveLength(1)
    expect(turns[2]?.text).toContain(SUMMARY)
    expect(turns[3]?.lastText).toContain('A subagent has no ledger')
    for (const { text } of ofSubagent) expect(text).not.toContain('legacy/')
    await stored('All done.')
    expect(JSON.parse((await box.threadkeep('list', '--json')).stdout)).toHaveLength(1)
    const [subagent] = await agent.call(`/session/${agent.sessionId}/children`)
    expect(await agent.call(`/session/${subagent.id}/children`)).toEqual([])
  })

  test('a background subagent is live work until it ends', async () => {
    const { box, reply, start, stored } = await setUp(opencode)
    box.env.OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS = 'true'
    const agent = await start()
    let finish = () => {}
    const hold = new Promise<void>((resolve) => (finish = resolve))
    const either = ({ afterTool }: { afterTool: boolean }) => (afterTool ? 'Started.' : { text: 'Surveyed.', hold })
    reply(task({ background: true }), either, either, 'The survey is in.')
    await agent.say('Have the tests surveyed.')
    await agent.compactNow('--force')
    expect(agent.shown()).toMatch(/Live work:\n.*ses_.*Survey/)
    finish()
    await stored('The survey is in.')
    await agent.compactNow('--force')
    await expect.poll(agent.compactions).toBe(1)
  })

  test("Threadkeep's model never becomes the session's, even where the settings name no model", async () => {
    const { box, provider, start, turns } = await setUp(opencode)
    box.write('.config/opencode/opencode.json', {
      enabled_providers: ['anthropic'],
      agent: { title: { disable: true } },
    })
    Object.assign(box.env, { ANTHROPIC_API_KEY: DUMMY_KEY, ANTHROPIC_BASE_URL: `${provider.url}/v1` })
    const agent = await start()
    await agent.say(RULE)
    await agent.say('compact now')
    expect(agent.shown()).toContain('nothing to gain')
    const messages: { info: { role: string; model: object } }[] = await agent.call(
      `/session/${agent.sessionId}/message`,
    )
    expect(messages.map(({ info }) => info.role)).toEqual(['user', 'assistant', 'user', 'assistant'])
    expect(messages[2]?.info.model).toMatchObject({ providerID: 'anthropic' })
    await agent.say('Go on.')
    expect(turns.map(({ model }) => model)).toEqual([expect.stringContaining('claude'), turns[0]?.model])
  })

  test('the database reads as the export does, through an undo and a compaction', async () => {
    const { box, reply, start, sent } = await setUp(opencode)
    const agent = await start()
    const session = `/session/${agent.sessionId}`
    reply(opencode.shell('echo one; exit 3'), { calls: [{ name: 'read', input: { filePath: 'missing.txt' } }] })
    await agent.say(RULE)
    await agent.say('Always deploy on Fridays.')
    const undone = (await agent.call(`${session}/message`)).at(-2).info.id
    await agent.call(`${session}/revert`, { messageID: undone })
    await agent.say('Read the logs.')
    await agent.compact()
    await agent.say('Go on.')
    expect(sent().slice(sent().indexOf(BRIEFING))).not.toContain('Fridays')
    await agent.quit()

    await box.threadkeep('ingest', databaseIn(box))
    const fromDatabase = (await box.threadkeep('export')).stdout
    const file = join(box.home, 'exported.json')
    box.write(file, (await box.startHost(['export', agent.sessionId]).finish()).stdout)
    expect(readFileSync(file, 'utf8')).toContain(RULE)
    box.env.THREADKEEP_HOME = join(box.home, 'other')
    await box.threadkeep('ingest', file)
    expect((await box.threadkeep('export')).stdout).toBe(fromDatabase)
    expect(fromDatabase).toMatch(/echo one.*"is_error":true.*missing\.txt.*"is_error":true/s)
  })

  test('`opencode run` stores its turn and exits', async () => {
    const { box, reply } = await setUp(opencode)
    reply('The one reply.')
    expect(await box.startHost(['run', RULE]).finish()).toMatchObject({ status: 0 })
    await expect.poll(box.processes).toEqual([])
    expect((await box.threadkeep('export')).stdout).toContain('The one reply.')
  })
})
