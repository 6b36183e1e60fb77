import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import type { Script } from '../support/provider-server/index.js'
import type { Driver } from './drivers/driver.js'
import { opencode } from './drivers/opencode.js'
import { pi } from './drivers/pi.js'
import { PRESSED, RULE, setUp, timesIn } from './drivers/set-up.js'
import { DUMMY_KEY } from './harness/sandbox.js'

const FINDING = 'The export skips every row with an empty postcode'
const NOTE = 'Missing orders are those without a postcode.'

describe.each<Driver>([pi, opencode])('the observer on the model that the real $host lends', (driver) => {
  /** Talks until there is enough for the observer to read. */
  async function converse(script: Script) {
    const all = await setUp(driver, { observer: undefined, observerCostCap: 100 })
    all.observer.script = script
    const agent = await all.start()
    for (let turn = 0; turn < 4; turn++) {
      const rows = Array.from(
        { length: 25 },
        (_, row) => `Region ${turn}.${row} was exported, and lacks ${row * 3} orders.`,
      )
      all.reply({ text: `${FINDING}. ${rows.join(' ')}`, usage: PRESSED })
      await agent.say(turn === 0 ? RULE : `Export region ${turn} of the production database.`)
    }
    return { ...all, agent }
  }

  test('needs no key of its own, and its note reaches the briefing', async () => {
    const { box, agent, observer, sent } = await converse(({ text }) => {
      const ref = Number(/\[(\d+)\][^\n[]*\s*The export skips/.exec(text)?.[1])
      return JSON.stringify({ edits: [{ kind: 'insight', text: NOTE, weight: 3, refs: [ref], quote: FINDING }] })
    })
    await expect.poll(() => readFileSync(join(box.data, 'sessions/LIVE-COMPRESSION.md'), 'utf8')).toContain(NOTE)
    expect(observer.requests[0]).toMatchObject({ model: 'main', toolNames: [], headers: { 'x-api-key': DUMMY_KEY } })
    await agent.compact()
    await agent.say('Go on.')
    expect(sent().slice(sent().indexOf('## Notes'))).toContain(NOTE)
    expect(JSON.parse((await box.threadkeep('list', '--json')).stdout)).toHaveLength(1)
  })

  test('holds up neither a compaction nor the exit', async () => {
    const { box, agent, observer } = await converse(() => new Promise(() => {}))
    await expect.poll(() => observer.requests).toHaveLength(1)
    await agent.compact()
    await expect.poll(agent.shown).toContain('Threadkeep compacted')
    await agent.quit()
    await expect.poll(box.processes).toEqual([])
  })

  test('tells once of a refusal', async () => {
    const { agent, observer } = await converse(() => ({ error: { status: 401, message: 'Not with this key.' } }))
    await expect.poll(agent.shown).toContain('observer')
    await agent.say('Go on.')
    await agent.compact()
    expect(timesIn(agent.shown(), 'The observer')).toBe(1)
    expect(observer.requests).toHaveLength(1)
  })
})
