import { build } from 'esbuild'

const shared = { bundle: true, format: 'esm', outdir: 'dist/hooks', logLevel: 'warning' } as const
const forNode = {
  ...shared,
  platform: 'node',
  target: 'node20',
  packages: 'external',
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  minifyWhitespace: true,
} as const

export async function buildHooks(): Promise<void> {
  await Promise.all([
    build({ ...forNode, entryPoints: { worker: 'src/hosts/hook/worker.ts' } }),
    // Built apart from the worker, or what they share would be cut into more files for every turn to load.
    build({ ...forNode, entryPoints: { 'claude-code': 'src/hosts/claude-code/command-hook.ts' } }),
    build({
      ...shared,
      entryPoints: { 'claude-code-module': 'src/hosts/claude-code/module/register.ts' },
      platform: 'neutral',
      target: 'es2023',
      external: ['./launch.js'],
    }),
  ])
}
