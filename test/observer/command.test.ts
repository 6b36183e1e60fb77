import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, describe, expect, it, onTestFinished } from 'vitest'
import { CLI, scratchFolder } from '../support/command.js'
import { type Provider, startProvider } from '../support/provider-server/index.js'
import { linesOf, prompt, reply } from '../support/transcripts.js'
import { CAUSE, CHECKOUT, edits, stored } from './checkout.js'

let provider: Provider
let home: string

beforeEach(async () => {
  provider = await startProvider({ script: () => edits(CAUSE) })
  home = scratchFolder()
})
afterEach(() => provider.close())

const model = (name = 'local') => `compatible/${name}@${provider.url}/v1`
const points = (...list: unknown[]) => JSON.stringify({ points: list })

/** Not `spawnSync`: the provider runs in this process. */
function start(...args: string[]) {
  const child = spawn(process.execPath, [CLI, ...args], {
    cwd: home,
    env: { HOME: home, THREADKEEP_HOME: join(home, 'data') },
  })
  onTestFinished(() => void child.kill('SIGKILL'))
  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr'] as const) child[name].on('data', (text) => (output[name] += text))
  return { child, output, done: once(child, 'close').then(([status]) => ({ status, ...output })) }
}
const run = (...args: string[]) => start(...args).done

describe('with a stored conversation', () => {
  let shop: Awaited<ReturnType<typeof stored>>
  beforeEach(async () => {
    shop = await stored(CHECKOUT, join(home, 'data'))
  })

  it('observes, shows the cost, and lets the user strike a note out', async () => {
    expect(await run('observe')).toMatchObject({ status: 2, stderr: expect.stringContaining('No model is chosen') })
    expect((await run('config', 'observerModel', 'claude')).stderr).toContain('"anthropic/MODEL"')
    await run('config', 'observerModel', model())
    const { status, stdout } = await run('observe')
    expect(status).toBe(0)
    expect(stdout).toMatch(
      /Read +to entry 42 of 43, with 1 note\nEdits +1 taken, 0 dropped\nCost +0\.\d\d of the conversation's own/,
    )
    expect((await run('ledger')).stdout).toMatch(/note-1 +insight, by observer +Double charges/)
    expect((await run('resume')).stdout).toContain(CAUSE.text)
    await run('correct', 'drop', 'note-1')
    expect((await run('resume')).stdout).not.toContain(CAUSE.text)
    expect(JSON.parse((await run('observe', '--status', '--json')).stdout)).toMatchObject({
      mode: 'observing',
      notes: 0,
    })
    expect(provider.requests).toHaveLength(1)
  })

  it('fails plainly where the model does', async () => {
    provider.options.script = () => ({ error: { status: 401 } })
    for (const command of ['observe', 'review'])
      expect(await run(command, '-c', 'shop', '--model', model())).toMatchObject({
        status: 1,
        stderr: 'threadkeep: local was refused its key or login (HTTP 401).\n',
      })
  })

  it('answers a question with references, and from the ledger where the model cannot', async () => {
    provider.enqueue(points(CAUSE, { ...CAUSE, text: 'The bank is at fault.', quote: 'it is the fault of the bank' }))
    const ask = () => run('query', '--model', model(), 'why were the cards charged twice?')
    expect((await ask()).stdout).toBe(`${CAUSE.text} [6]\n(Written by local.)\n`)
    provider.enqueue({ error: { status: 404 } })
    expect(await ask()).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('[1]'),
      stderr: expect.stringContaining('refused'),
    })
    await run('config', 'observerModel', model())
    await run('query', '--no-model', 'what are the rules?')
    await run('config', 'observer', 'false')
    await run('query', 'what are the rules?')
    expect(provider.requests).toHaveLength(2)
  })

  it('reviews through five lenses with one model', async () => {
    provider.options.script = () => points()
    expect(await run('review', '--model', model())).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('briefing: 1.00'),
    })
    expect(provider.requests.map(({ lastText }) => /## Judge it by\n(\w+):.*$/.exec(lastText)?.[1])).toEqual([
      'completeness',
      'consistency',
      'clarity',
      'claims',
      'adversarial',
    ])
    expect(provider.requests[0]?.lastText).toContain('> # Threadkeep briefing')
    expect((await run('review', '--model', model(), '--lens', 'style')).status).toBe(2)
  })

  it('lowers the confidence and raises a flag where reviewers disagree', async () => {
    const fault = {
      text: 'The promised load test is missing.',
      severity: 'high',
      refs: [8],
      quote: 'I will add the load test later',
    }
    provider.options.script = ({ model }) =>
      model === 'strict' ? points(fault, { ...fault, quote: 'never said by anyone' }) : points()
    expect(await run('review', '--model', model('strict'), '--model', model('lenient'))).toMatchObject({
      status: 3,
      stdout: `strict: 1 fault; 1 dropped as not in the log\n  high: ${fault.text} [8]\nlenient: no fault found\n\nConfidence in the briefing: 0.50.\n`,
    })
    const { flags, confidence } = await shop.state()
    expect(flags).toContainEqual({
      kind: 'disagreement',
      severity: 'high',
      text: expect.stringMatching(/^1 of 2 .*load test/),
      refs: [8],
    })
    expect(confidence.score).toBeLessThan(0.6)
    expect(confidence.question).toContain(fault.text)
    await run('review', '--model', model('lenient'), '--lens', 'claims')
    const cleared = await shop.state()
    expect([cleared.confidence.question, cleared.flags.filter(({ kind }) => kind === 'disagreement')]).toEqual([
      undefined,
      [],
    ])
  })
})

it('runs from watch, which neither waits for it nor outlives a signal', async () => {
  await run('config', 'observerModel', model())
  await run('config', 'observerCostCap', '100')
  const long = (text: string) => reply(`${text} ${'Each order is then put on the queue again. '.repeat(90)}`)
  const acts = [
    prompt('Redesign the architecture of the checkout.'),
    reply('Looking.'),
    ...[1, 2].flatMap((round) => [
      prompt(`Go on with round ${round}.`),
      long('The gateway retries on timeout without an idempotency key.'),
      prompt('And then?'),
      long('Nothing stops it.'),
    ]),
    prompt('Never rename the orders table.'),
  ]
  const lines = linesOf('pi', acts)
  const grow = (from: number, to: number) =>
    appendFileSync(join(home, 'pi.jsonl'), lines.slice(from, to === 0 ? undefined : to).join(''))
  const document = () => readFileSync(join(home, 'data/sessions/LIVE-COMPRESSION.md'), 'utf8')
  provider.enqueue(edits({ ...CAUSE, refs: [4] }), { hold: new Promise(() => {}) })
  grow(0, -9)
  const { child, done } = start('watch', 'pi.jsonl')
  await expect.poll(document).toContain('Looking.')
  grow(-9, -5)
  await expect.poll(document).toContain(`**Observer:** ${CAUSE.text}`)
  expect(document()).toMatch(/has read to entry 6\. Cost: /)
  grow(-5, -1)
  await expect.poll(() => provider.requests.length).toBe(2)
  grow(-1, 0)
  await expect.poll(document).toContain('Never rename the orders table.')
  child.kill('SIGINT')
  expect(await done).toMatchObject({ status: 0, stderr: '' })
  expect(await provider.requests[1]?.aborted).toBe(true)
})
