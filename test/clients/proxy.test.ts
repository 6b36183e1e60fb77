import { execFile } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { ROOT, scratchFolder, threadkeep } from '../support/command.js'
import { listing } from '../support/histories/index.js'
import { type ProviderOptions, type Script, startProvider } from '../support/provider-server/index.js'
import { APIS, RULE } from '../support/proxied.js'
import { serveProxy } from '../support/served-proxy.js'
import { AGENTS } from './proxy-agents.js'

const WINDOW = 30_000
const KEY = 'plain-words-that-no-scanner-would-flag'
const LONG_TEST_MS = 600_000

async function start(options: ProviderOptions, args: string[]) {
  const home = scratchFolder()
  const provider = await startProvider(options)
  onTestFinished(provider.close)
  const runs = [await serveProxy(home, ['--upstream', provider.url, '--log-level', 'debug', ...args])]
  const { baseUrl = '' } = runs[0] ?? {}
  const stop = (signal?: NodeJS.Signals) => runs.at(-1)?.stop(signal)
  onTestFinished(() => stop())
  const output = () => runs.map((run) => run.output()).join('')
  async function restart(signal: NodeJS.Signals) {
    await stop(signal)
    runs.push(await serveProxy(home, ['--upstream', provider.url, '--proxy-port', new URL(baseUrl).port, ...args]))
  }
  const compactions = () => output().match(/Compacted a conversation|To make room/g)?.length ?? 0
  return { home, provider, baseUrl, stop, restart, output, compactions }
}

/** It thinks on every turn, reads one file or two, and ends a task every 40 turns. */
const worker: Script = ({ index }) => {
  const thinking = `Turn ${index} needs care.`
  if (index % 40 === 39) return { thinking, text: `The files up to part ${index} are consistent.` }
  const paths = index % 7 === 0 ? [`src/part${index}.ts`, `test/part${index}.ts`] : [`src/part${index}.ts`]
  return { thinking, calls: paths.map((path) => ({ name: 'read_file', input: { path } })) }
}

test.each(APIS)(
  '%s: a 300-turn tool loop is never rejected, keeps its rule, and survives restarts',
  async (api) => {
    const served = await start({ window: WINDOW, script: worker }, ['--window', String(WINDOW)])
    const { home, provider } = served
    const read = (path: string) => listing(Number(/\d+/.exec(path)), 40)
    const agent = AGENTS[api]({ baseURL: served.baseUrl, apiKey: KEY, read })
    agent.say(`${RULE} Now review the source files.`)
    for (let turn = 0; turn < 300; turn++) {
      if (turn === 130) await served.restart('SIGTERM')
      if (turn === 210) await served.restart('SIGKILL')
      if (!(await agent.step(turn % 2 === 0))) agent.say(`Go on from part ${turn}.`)
    }
    await served.stop()

    const { requests } = provider
    expect(provider.faults).toEqual([])
    expect(requests.map(({ status }) => status)).toEqual(Array(300).fill(200))
    expect(requests.at(-1)?.text).toContain(RULE)

    const [{ id }, ...others] = JSON.parse(threadkeep(home, ['list', '--json']).stdout)
    expect(others).toEqual([])
    const recorded = JSON.parse(threadkeep(home, ['compactions', '-c', id, '--json']).stdout)
    const breaks = requests.slice(1).filter(({ extendsPrevious }) => !extendsPrevious)
    expect(breaks).toHaveLength(recorded.length)
    expect(breaks.length).toBeGreaterThan(5)
    expect(breaks.length).toBeLessThan(20)
    for (const { index, tokens } of breaks) expect(tokens).toBeLessThan(Number(requests[index - 1]?.tokens) / 2)
    // Thinking that is newer than the cut stays in.
    for (const { index, extendsPrevious, text } of requests)
      if (extendsPrevious && api !== 'openai-chat') expect(text).toContain(`Turn ${index - 1} needs care.`)
    expect(threadkeep(home, ['search', 'part3n7', '-c', id]).stdout).toContain('part3n7')

    expect(JSON.stringify(requests[0]?.headers)).toContain(KEY)
    expect(served.output()).not.toContain(KEY)
    const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
    expect(files.map(({ name }) => name)).toContain('store.db')
    for (const { parentPath, name } of files) expect(readFileSync(join(parentPath, name)).includes(KEY)).toBe(false)
  },
  LONG_TEST_MS,
)

test(
  'a chat that adds rules for 200 compactions never overflows or dies',
  async () => {
    const prose = 'The figures for this region were in line with the plan, and nothing stood out. '
    const served = await start({ window: 3000, script: () => prose.repeat(50) }, ['--window', '3000'])
    const agent = AGENTS['openai-chat']({ baseURL: served.baseUrl, apiKey: KEY, read: String })
    let rule = ''
    for (let turn = 0; turn < 1000 && served.compactions() < 200; turn++) {
      rule = `Never mention supplier ${turn} in a report for region ${turn * 7}.`
      agent.say(`${rule} How did region ${turn} do?`)
      await agent.step(turn % 2 === 0)
    }
    expect(served.compactions()).toBeGreaterThanOrEqual(200)
    expect(served.provider.faults).toEqual([])
    expect(served.provider.requests.at(-1)?.text).toContain(rule)
    expect(served.output()).toMatch(/archived: [1-9]\d* rules/)
  },
  LONG_TEST_MS,
)

test('the observer reads a conversation where a model is set for it', async () => {
  const home = scratchFolder()
  const script = () => 'Each order is put on the queue again. '.repeat(80)
  const [provider, observer] = await Promise.all([startProvider({ script }), startProvider()])
  onTestFinished(provider.close)
  onTestFinished(observer.close)
  threadkeep(home, ['config', 'observerModel', `compatible/small@${observer.url}/v1`])
  threadkeep(home, ['config', 'observerCostCap', '100'])
  const { baseUrl, stop } = await serveProxy(home, ['--upstream', provider.url, '--window', String(WINDOW)])
  onTestFinished(() => stop())
  const agent = AGENTS.anthropic({ baseURL: baseUrl, apiKey: KEY, read: String })
  // A light task gets no observer.
  agent.say(
    `${RULE} We must decide on the architecture for an irreversible migration of the whole production database.`,
  )
  for (let turn = 0; turn < 12; turn++) if (!(await agent.step(false))) agent.say('Go on.')
  await expect.poll(() => observer.requests[0]?.text, { timeout: 60_000 }).toContain(RULE)
  expect(JSON.stringify(observer.requests[0]?.headers)).not.toContain(KEY)
})

test('the example runs', async () => {
  const script: Script = ({ text }) => (text.includes('in French') ? 'Très bien. '.repeat(150) : 'Very well.')
  const { home, provider, baseUrl } = await start({ script }, ['--window', '128k', '--trigger', '4k'])
  const env = { HOME: home, OPENAI_API_KEY: KEY, PROXY_URL: `${baseUrl}/v1` }
  const { stdout } = await promisify(execFile)(process.execPath, [join(ROOT, 'examples/proxy.mjs')], { env })
  expect(provider.faults).toEqual([])
  expect(stdout).toMatch(/unchanged.*compacted.*applied/s)
  expect(stdout).not.toContain('Very well.')
})

test.each([
  [['--window', '8k'], 'need --upstream'],
  [['--upstream', 'localhost:1'], 'must be a URL'],
  [['--upstream', 'http://127.0.0.1:1', '--trigger', '100%'], 'below 100%'],
  [['--upstream', 'http://127.0.0.1:1', '--trigger', '70'], '70%'],
  [['--upstream', 'http://127.0.0.1:1', '--window', '8k', '--window', 'a=9k'], 'one size for every model'],
  [['--upstream', 'http://localhost:1', '--proxy-port', '1'], 'own address'],
])('serve refuses %j', async (args, message) => {
  const started = serveProxy(scratchFolder(), args)
  onTestFinished(() => started.then(({ stop }) => stop()).catch(() => {}))
  await expect(started).rejects.toThrow(message)
})

test('serve says so where the port is taken', async () => {
  const provider = await startProvider()
  onTestFinished(provider.close)
  const args = ['--upstream', 'http://127.0.0.1:1', '--proxy-port', String(provider.port)]
  await expect(serveProxy(scratchFolder(), args)).rejects.toThrow('EADDRINUSE')
})
