import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { listing } from '../support/histories/index.js'
import { type Call, type Provider, startProvider } from '../support/provider-server/index.js'
import { RULE } from '../support/proxied.js'
import { serveProxy } from '../support/served-proxy.js'
import type { Sandbox } from './harness/sandbox.js'
import { testSandbox } from './harness/test-sandbox.js'

const STEPS = 24
const WINDOW = 60_000
const PROMPT = `${RULE} Now review every file.`

/** A model that reads far more than its window holds, which the host takes to be much larger. */
async function start(sandbox: Sandbox, read: (file: string) => Call) {
  const provider = await startProvider({
    window: WINDOW,
    script({ index }) {
      if (index >= STEPS) return 'The review is done.'
      const file = join(sandbox.project, `part${index}.ts`)
      sandbox.write(file, listing(index, 300))
      return { thinking: `Part ${index} is next.`, calls: [read(file)] }
    },
  })
  onTestFinished(provider.close)
  const proxy = await serveProxy(sandbox.home, ['--upstream', provider.url, '--trigger', '40k'])
  onTestFinished(() => proxy.stop())
  return { provider, proxy }
}

function expectKept({ faults, requests }: Provider, log: string) {
  const breaks = requests.slice(1).filter(({ extendsPrevious }) => !extendsPrevious)
  expect(faults).toEqual([])
  expect(requests).toHaveLength(STEPS + 1)
  expect(breaks.length).toBeGreaterThan(1)
  expect(log.match(/Compacted a conversation/g)).toHaveLength(breaks.length)
  expect(requests.at(-1)?.text).toContain(RULE)
  expect(requests.at(-1)?.text).toContain('Indent with tabs.')
}

test('Claude Code works through the proxy', async () => {
  const sandbox = testSandbox('claude-code')
  sandbox.write(join(sandbox.project, 'CLAUDE.md'), 'Indent with tabs.')
  const { provider, proxy } = await start(sandbox, (file_path) => ({ name: 'Read', input: { file_path } }))
  const { stdout } = await sandbox.startHost(['-p', PROMPT], { ANTHROPIC_BASE_URL: proxy.baseUrl }).finish()
  await proxy.stop()
  expectKept(provider, proxy.output())
  expect(stdout).toContain('The review is done.')
})

test('Codex works through the proxy', async () => {
  const sandbox = testSandbox('codex')
  sandbox.write(join(sandbox.project, 'AGENTS.md'), 'Indent with tabs.')
  const { provider, proxy } = await start(sandbox, (file) => ({
    name: 'exec_command',
    input: { cmd: `cat '${file}'` },
  }))
  sandbox.write(
    '.codex/config.toml',
    `model = "gpt-5.5"
    model_provider = "proxy"
    check_for_update_on_startup = false
    analytics = { enabled = false }
    features = { apps = false, plugins = false, remote_plugin = false }
    [model_providers.proxy]
    name = "proxy"
    base_url = "${proxy.baseUrl}/v1"
    env_key = "MOCK_KEY"`,
  )
  const { stdout } = await sandbox.startHost(['exec', '--sandbox', 'danger-full-access', PROMPT]).finish()
  await proxy.stop()
  expectKept(provider, proxy.output())
  expect(stdout).toContain('The review is done.')
})
