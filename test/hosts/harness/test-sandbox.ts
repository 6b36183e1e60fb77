import { onTestFinished } from 'vitest'
import type { PinnedHost } from './pinned.js'
import { createSandbox, type Sandbox } from './sandbox.js'

/** A sandbox that is closed when the test ends. */
export function testSandbox(host: PinnedHost): Sandbox {
  const sandbox = createSandbox(host)
  onTestFinished(() => sandbox.close())
  return sandbox
}
