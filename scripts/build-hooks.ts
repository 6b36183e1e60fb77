import { build } from 'esbuild'

const shared = { bundle: true, format: 'esm', target: 'node20', packages: 'external', logLevel: 'warning' } as const

export async function buildHooks(): Promise<void> {
  await build({
    ...shared,
    entryPoints: { worker: 'src/hosts/hook/worker.ts' },
    outdir: 'dist/hooks',
    platform: 'node',
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    minifyWhitespace: true,
  })
}
