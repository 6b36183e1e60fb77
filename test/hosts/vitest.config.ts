import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/hosts/*.test.ts'],
    testTimeout: 240_000,
    hookTimeout: 240_000,
    fileParallelism: false,
    expect: { poll: { timeout: 60_000 } },
  },
})
