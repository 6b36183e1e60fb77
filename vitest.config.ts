import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['{src,test,bench,web}/**/*.test.ts'],
    exclude: ['test/install.test.ts', 'test/{clients,durability,hosts,observer,postgres,service}/**'],
    testTimeout: 60_000,
  },
})
