import { expect, test } from 'vitest'
import { testSandbox } from './harness/test-sandbox.js'

test.each([
  ['claude-code', '2.1.358'],
  ['codex', '0.177.4'],
  ['opencode', '1.19.5'],
  ['pi', '1.11.0'],
] as const)('%s is at version %s', async (host, version) => {
  const { stdout } = await testSandbox(host).startHost(['--version']).finish()
  expect(stdout).toContain(version)
})
