import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import type { Driver } from './drivers/driver.js'
import { opencode } from './drivers/opencode.js'
import { pi } from './drivers/pi.js'
import { BRIEFING, CAPSULE, FULL, PRESSED, RULE, SUMMARY, setUp, timesIn } from './drivers/set-up.js'

const LOADERS = { pi: '.pi/agent/extensions/threadkeep.js', opencode: '.config/opencode/plugins/threadkeep.js' }

describe.each<Driver>([pi, opencode])('the extension in the real $host', (driver) => {
  test('compacts when the provider refuses a request as too long, and the request still gets its answer', async () => {
    const { box, reply, start, sent, summaries, stored } = await setUp(driver)
    const agent = await start()
    await agent.say(RULE)
    reply({ overflow: true }, 'Renamed.')
    await agent.say('Rename the column.')
    expect(summaries).toEqual([])
    expect(sent().slice(sent().indexOf(BRIEFING))).toContain(RULE)
    expect(sent().trimEnd()).toMatch(/Rename the column\.$/)
    await stored('Renamed.')
    expect(timesIn((await box.threadkeep('export')).stdout, '"text":"Rename the column."')).toBe(1)
  })

  test('a message that is typed just before an automatic compaction reaches the model, with the unseen result', async () => {
    const { reply, start, turns } = await setUp(driver)
    const agent = await start()
    await agent.say(RULE)
    reply(driver.shell('true'), async () => {
      await agent.queue?.('Also rename the column.')
      return { ...driver.shell('echo unseen-$((6 * 7))'), usage: FULL }
    })
    await agent.say('Read the logs.')
    const next = turns[3]?.text ?? ''
    for (const part of [BRIEFING, 'Read the logs.', 'unseen-42', 'Also rename the column.'])
      expect(next).toContain(part)
  })

  test('by a setting, lets the host summarise and adds what it dropped, once', async () => {
    const { reply, start, sent, summaries, turns } = await setUp(driver, { hostCompaction: 'repair' })
    const agent = await start()
    await agent.say(RULE)
    await agent.say('Read the logs.')
    await agent.compact()
    reply({ ...driver.shell('echo one') }, { ...driver.shell('echo two'), usage: FULL })
    await agent.say('Go on.')
    expect(turns).toHaveLength(5)
    expect(summaries).not.toEqual([])
    for (const { text } of [turns[2], turns[4]].flatMap((turn) => turn ?? [])) {
      expect(text).toContain(SUMMARY)
      expect(timesIn(text, RULE)).toBe(1)
    }
    expect(sent()).not.toContain(BRIEFING)
    await expect.poll(() => agent.shown().match(/^Threadkeep added/gm)).toHaveLength(2)
  })

  test('compacts on a yes to its warning, and for `threadkeep now`', async () => {
    const { box, reply, start, sent, turns, stored } = await setUp(driver)
    const agent = await start()
    await agent.say(RULE)
    reply({ text: 'They are clean.', usage: PRESSED })
    await agent.say('Read the logs.')
    await expect.poll(agent.shown).toMatch(/85% full.*Compact now\?/)
    await agent.say('yes')
    await expect.poll(agent.compactions).toBe(1)
    expect(turns).toHaveLength(2)

    await agent.say('Read the other logs.')
    reply('Nothing there.')
    await agent.say('And the rest.')
    await stored('Nothing there.')
    expect(await box.threadkeep('now', '--force', 'rotate the logs')).toMatchObject({ status: 0 })
    await expect.poll(agent.compactions).toBe(2)
    await agent.say('Go on.')
    expect(sent().slice(sent().indexOf(CAPSULE))).toContain('rotate the logs')
  })

  test("waits for the turn's end when the agent or the user asks in the middle of it", async () => {
    const { reply, start, sent, turns } = await setUp(driver)
    const agent = await start()
    await agent.say(RULE)
    reply(
      { ...driver.shell('true'), usage: PRESSED },
      { ...driver.tool('compact_now', { next_action: 'Rename the column' }), usage: PRESSED },
      { text: 'Finished.', usage: PRESSED },
    )
    await agent.say('Read the logs.')
    expect(sent()).not.toContain(BRIEFING)
    await expect.poll(agent.compactions).toBe(1)

    let asked: Promise<void> | undefined
    reply(async () => {
      asked = agent.compactNow('--force')
      await expect.poll(agent.shown).toContain('mid-task')
      return driver.shell('echo still-working')
    }, 'Renamed.')
    await agent.say('Go on.')
    await asked
    expect(sent().slice(sent().indexOf(CAPSULE))).toMatch(/Rename the column.*still-working/s)
    await expect.poll(agent.compactions).toBe(2)
    expect(turns).toHaveLength(6)
  })

  test.each([
    ['Node', /"node":"[^"]*"/, '"node":"/gone/node"', 'Threadkeep did not compact'],
    ['the package', /file:[^"]*/, 'file:///gone/extension.js', 'Threadkeep is off'],
  ])('the host works on when %s is gone, and the user is told', async (_, path, gone, told) => {
    const { box, start, sent } = await setUp(driver)
    const loader = join(box.home, LOADERS[driver.host as keyof typeof LOADERS])
    box.write(loader, readFileSync(loader, 'utf8').replace(path, gone))
    const agent = await start()
    await agent.say(RULE)
    await agent.say('Read the logs.')
    await agent.compact()
    await agent.say('Go on.')
    expect(sent()).toContain(SUMMARY)
    await expect.poll(agent.shown).toContain(told)
    expect(await box.threadkeep('doctor', driver.host)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('out of date'),
    })
  })
})
