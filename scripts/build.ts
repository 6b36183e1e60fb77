import { execFileSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { build } from 'esbuild'
import { buildExtensions } from './build-extensions.js'
import { buildHooks } from './build-hooks.js'
import { buildWeb } from './build-web.js'

rmSync('dist', { recursive: true, force: true })

const shared = { bundle: true, format: 'esm', target: 'node20', packages: 'external', logLevel: 'warning' } as const
// A command loads only the chunks that it imports.
const split = {
  ...shared,
  outdir: 'dist',
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  platform: 'node',
} as const
await Promise.all([
  // One build for all, so that they share one InputError class.
  build({ ...split, entryPoints: ['src/index.ts', 'src/node.ts', 'src/ai-sdk.ts', 'src/langchain.ts'] }),
  build({
    ...split,
    entryPoints: { cli: 'src/cli/main.ts', 'folding-thread': 'src/server/folding/thread.ts' },
    minifyWhitespace: true,
  }),
  buildWeb(),
  buildExtensions(),
  buildHooks(),
])
if (!process.argv.includes('--no-types')) {
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--emitDeclarationOnly'], { stdio: 'inherit' })
}
