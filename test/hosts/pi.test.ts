import { describe, expect, test } from 'vitest'
import { pi } from './drivers/pi.js'
import { BRIEFING, RULE, SUMMARY, setUp } from './drivers/set-up.js'

describe('in the real pi', () => {
  test("a new session in the same process gets nothing of the last one's ledger", async () => {
    const { box, start, sent } = await setUp(pi)
    const agent = await start()
    await agent.say(RULE)
    await agent.ask('new_session')
    await agent.say('Always write tests first.')
    await agent.say('Read the logs.')
    await agent.compact()
    await agent.say('Go on.')
    expect(sent().slice(sent().indexOf(BRIEFING))).toContain('Always write tests first.')
    expect(sent()).not.toContain(RULE)
    expect(box.processes().filter((command) => command.includes('worker.js'))).toHaveLength(1)
  })

  test('a branch that was just left with /tree is not in the briefing', async () => {
    const { box, start, sent } = await setUp(pi)
    const back =
      '(_, pi) => pi.navigateTree(pi.sessionManager.getBranch().findLast((e) => e.message?.role === "user").id)'
    box.write('.pi/agent/extensions/back.js', `export default (pi) => pi.registerCommand('back', { handler: ${back} })`)
    const agent = await start()
    for (const words of [RULE, 'Read the logs.', 'Always deploy on Fridays.', '/back']) await agent.say(words)
    await agent.compact()
    await agent.say('Go on.')
    expect(sent().slice(sent().indexOf(BRIEFING))).toContain(RULE)
    expect(sent()).not.toContain('Fridays')
  })

  test('a session that is not saved is left to pi, and nothing of it is stored', async () => {
    const { box, sent } = await setUp(pi)
    const agent = await pi.start(box, undefined, ['--no-session'])
    await agent.say(RULE)
    await agent.say('Read the logs.')
    await agent.compact()
    await agent.say('Go on.')
    expect(sent()).toContain(SUMMARY)
    expect(agent.shown()).toMatch(/^Threadkeep did not compact.*no transcript to read\.$/)
    expect(JSON.parse((await box.threadkeep('list', '--json')).stdout)).toEqual([])
  })

  test('`pi -p` stores its turn and exits', async () => {
    const { box, reply } = await setUp(pi)
    reply('The one reply.')
    const run = await box.startHost(['--provider', 'mock', '--model', 'main', '-p', RULE]).finish()
    expect(run).toEqual({ status: 0, stdout: 'The one reply.\n', stderr: '' })
    expect(box.processes()).toEqual([])
    expect((await box.threadkeep('export')).stdout).toContain('The one reply.')
  })
})
