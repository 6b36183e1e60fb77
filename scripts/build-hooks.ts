import { build } from 'esbuild'
import { forNode } from './node-bundle.js'

const outdir = 'dist/hooks'

export async function buildHooks(): Promise<void> {
  await Promise.all([
    build({ ...forNode, outdir, entryPoints: { worker: 'src/hosts/hook/worker.ts' } }),
    // Built apart from the worker, or what they share would be cut into more files for every turn to load.
    build({ ...forNode, outdir, entryPoints: { 'claude-code': 'src/hosts/claude-code/command-hook.ts' } }),
    build({
      bundle: true,
      format: 'esm',
      logLevel: 'warning',
      outdir,
      entryPoints: { 'claude-code-module': 'src/hosts/claude-code/module/register.ts' },
      platform: 'neutral',
      target: 'es2023',
      external: ['./launch.js'],
    }),
  ])
}
