import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { asksForSummary, FULL, PLUGIN, PRESSED } from './claude-code/session.js'
import { bash, RULE, setUp, timesIn } from './claude-code/set-up.js'

const KEPT = 'Always run the linter before you commit.'
const ADDED = 'the summary above left out'

async function setUpFor(mode: string) {
  const all = await setUp(KEPT)
  if (mode === 'by the setting') await all.box.threadkeep('config', 'hostCompaction', 'repair')
  else all.box.write(`${PLUGIN}/hooks/register.js`, 'this does not load')
  return all
}

describe.for(['by the setting', 'where the module does not load'])(
  "repair of Claude Code's own summary, %s",
  (mode) => {
    test('steers five summaries, and adds once what each dropped', async () => {
      const { provider, start, sent } = await setUpFor(mode)
      const session = start()
      await session.say(RULE)
      await session.say(KEPT)
      for (const [index, isManual] of [true, false, true, false, true].entries()) {
        await session.say(`Look at module ${index}.`)
        if (isManual) await session.say('/compact')
        else provider.enqueue({ calls: [bash('echo counted')], usage: FULL })
        await session.say(`Count the orders of shop ${index}.`)
        expect(session.compactions()).toHaveLength(index + 1)
        expect(provider.requests.findLast(asksForSummary)?.lastText).toContain(
          isManual && mode !== 'by the setting' ? 'open requests in the summary, word for word' : RULE,
        )
        // The very next request, even in the middle of a turn.
        expect(asksForSummary(provider.requests.at(-2) as never)).toBe(true)
        expect([ADDED, RULE, KEPT].map((part) => timesIn(sent(), part))).toEqual([1, 1, 1])
      }
      expect(timesIn(session.host.output.stdout, 'of your words and owed work')).toBeGreaterThanOrEqual(5)
      await session.host.finish()
      await start('--continue').say('Carry on.')
      expect(timesIn(sent(), RULE)).toBe(1)
    })
  },
)

describe('the command hooks, where the module does not load', () => {
  test("stay within the host's cap on what a hook adds", async () => {
    const { start, sent } = await setUpFor('hooks')
    const session = start()
    const rule = (index: number) => `Never deploy service number ${index} without the sign-off of team ${index * 7}.`
    for (let turn = 0; turn < 20; turn++)
      await session.say(Array.from({ length: 10 }, (_, index) => rule(turn * 10 + index)).join(' '))
    await session.say('/compact')
    await session.say('Carry on.')
    expect(sent()).toMatch(/No room for \d+ more excerpts\. Recall: \[\d+\]/)
    expect(sent()).toContain(rule(199))
  })

  test('keep the live document current, show flags, and serve recall over MCP', async () => {
    const { box, provider, start, lastResult } = await setUpFor('hooks')
    const recall = 'mcp__plugin_threadkeep_threadkeep__recall'
    const session = start('--allowedTools', recall)
    await session.say('Never run git push.')
    provider.enqueue({ calls: [bash('git push origin main; true')] })
    await session.say('Tidy the readme.')
    const folder = join(box.data, 'sessions', `claude-code-${session.id()}`)
    await expect.poll(() => existsSync(join(folder, '.notices'))).toBe(true)
    expect(readFileSync(join(folder, 'LIVE-COMPRESSION.md'), 'utf8')).toContain('Tidy the readme.')
    provider.enqueue(
      { calls: [{ name: 'ToolSearch', input: { query: `select:${recall}` } }] },
      { calls: [{ name: recall, input: { ref: '1' } }] },
    )
    await session.say('What did I say first?')
    expect(session.host.output.stdout).toContain('Threadkeep flag, trust error')
    expect(lastResult()).toContain('Never run git push.')
    await session.host.finish()
    await expect.poll(box.processes).toEqual([])
  })

  test.for(['compact now', '/threadkeep:compact-now --force', '/compact-now --force'])(
    'take "%s" as far as the snapshot, and give the capsule after /compact',
    async (words) => {
      const { box, provider, start, sent } = await setUpFor('hooks')
      await box.threadkeep('config', 'pressureThreshold', '0.2')
      provider.enqueue({ text: 'Done.', usage: PRESSED }, { text: 'Done.', usage: PRESSED })
      const session = start()
      await session.say(RULE)
      await session.say('Read the logs.')
      await session.say(words)
      expect(provider.requests).toHaveLength(2)
      expect(session.host.output.stdout).toContain('Type /compact to finish')
      await session.say('/compact')
      await session.say('Carry on.')
      expect(timesIn(sent(), '# Threadkeep resume capsule')).toBe(1)
    },
  )
})
