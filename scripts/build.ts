import { execFileSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { build } from 'esbuild'
import { buildExtensions } from './build-extensions.js'
import { buildHooks } from './build-hooks.js'
import { buildWeb } from './build-web.js'
import { forNode, writeLicences } from './node-bundle.js'

rmSync('dist', { recursive: true, force: true })

const library = {
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  packages: 'external',
  outdir: 'dist',
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  logLevel: 'warning',
} as const
await Promise.all([
  // One build for all, so that they share one InputError class.
  build({ ...library, entryPoints: ['src/index.ts', 'src/node.ts', 'src/ai-sdk.ts', 'src/langchain.ts'] }),
  build({
    ...forNode,
    outdir: 'dist',
    entryPoints: { cli: 'src/cli/main.ts', 'folding-thread': 'src/server/folding/thread.ts' },
  }),
  buildWeb(),
  buildExtensions(),
  buildHooks(),
])
writeLicences()
if (!process.argv.includes('--no-types')) {
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--emitDeclarationOnly'], { stdio: 'inherit' })
}
