import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/clients/**/*.test.ts'],
    setupFiles: ['test/clients/loopback-only.ts'],
    testTimeout: 240_000,
    hookTimeout: 60_000,
  },
})
