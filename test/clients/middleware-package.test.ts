import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { build } from 'esbuild'
import { expect, it, onTestFinished } from 'vitest'
import { scratchFolder } from '../support/command.js'
import { listing } from '../support/histories/index.js'
import { startProvider } from '../support/provider-server/index.js'

const node = (args: string[], env: NodeJS.ProcessEnv = {}) =>
  promisify(execFile)(process.execPath, args, { env: { HOME: scratchFolder(), ...env } })

it.each([
  ['ai-sdk', '/v1'],
  ['langchain', ''],
])('runs examples/%s.mjs', async (name, path) => {
  const provider = await startProvider({
    script: ({ index, text }) => `${listing(index, 28)}\n${text.includes('Always end your reply') ? 'Over' : ''}`,
  })
  onTestFinished(() => provider.close())
  const { stdout, stderr } = await node([`examples/${name}.mjs`], {
    ANTHROPIC_API_KEY: 'dummy',
    ANTHROPIC_BASE_URL: provider.url + path,
  })
  expect([stderr, provider.faults]).toEqual(['', []])
  expect(stdout).toMatch(/Compacted \d+ tokens to \d+\./)
  expect(stdout.match(/Over$/gm)).toHaveLength(8)
})

it.each(['ai-sdk', 'langchain'])("bundles threadkeep/%s for a runtime without Node's modules", async (name) => {
  const { metafile } = await build({
    entryPoints: [`dist/${name}.js`],
    bundle: true,
    platform: 'browser',
    format: 'esm',
    external: ['langchain', '@langchain/core'],
    write: false,
    logLevel: 'error',
    metafile: true,
  })
  const packages = Object.keys(metafile.inputs).flatMap(
    (path) => /node_modules\/((?:@.*?\/)?.*?)\//.exec(path)?.[1] ?? [],
  )
  expect(new Set(packages)).toEqual(new Set(['zod', 'unbash', '@pydantic/genai-prices']))
})

it('has the types of both versions of the AI SDK, and of LangChain', async () => {
  const checked = node(['node_modules/typescript/bin/tsc', '-p', 'test/clients/types'])
  expect((await checked.catch((failed) => failed)).stdout).toBe('')
})
