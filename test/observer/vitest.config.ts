import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: { include: ['test/observer/*.test.ts'], testTimeout: 120_000, expect: { poll: { timeout: 60_000 } } },
})
