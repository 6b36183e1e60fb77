import { build } from 'esbuild'

const shared = { bundle: true, format: 'esm', platform: 'node', target: 'node20', logLevel: 'warning' } as const

export async function buildExtensions(): Promise<void> {
  await Promise.all([
    // These run inside a host, so each is one file that imports only Node's own modules.
    build({
      ...shared,
      entryPoints: { opencode: 'src/hosts/opencode/plugin.ts', pi: 'src/hosts/pi/extension.ts' },
      outdir: 'dist/extensions',
    }),
    // Split, so that the hook on each prompt loads nothing of the store.
    build({
      ...shared,
      entryPoints: { 'threadkeep-codex': 'src/hosts/codex/command-hook.ts' },
      outdir: 'dist/hooks',
      packages: 'external',
      splitting: true,
      chunkNames: 'chunks/codex-[name]-[hash]',
      minifyWhitespace: true,
    }),
  ])
}
