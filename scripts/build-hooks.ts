import { build } from 'esbuild'
import { forNode } from './node-bundle.js'

const outdir = 'dist/hooks'

/** One CommonJS file, since the host waits for it on every turn, and Node's ES module loader would add half as much again. */
export const buildCommandHook = (host: string) =>
  build({
    ...forNode,
    entryPoints: [`src/hosts/${host}/command-hook.ts`],
    outfile: `${outdir}/${host}.cjs`,
    format: 'cjs',
    splitting: false,
    define: { 'import.meta.url': '__filename' },
  })

export async function buildHooks(): Promise<void> {
  await Promise.all([
    build({ ...forNode, outdir, entryPoints: { worker: 'src/hosts/hook/worker.ts' } }),
    buildCommandHook('claude-code'),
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
