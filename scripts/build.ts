import { execFileSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { build } from 'esbuild'

rmSync('dist', { recursive: true, force: true })

const shared = { bundle: true, format: 'esm', target: 'node20', packages: 'external', logLevel: 'warning' } as const
await Promise.all([
  build({ ...shared, entryPoints: ['src/index.ts'], outfile: 'dist/index.js', platform: 'neutral' }),
  build({
    ...shared,
    entryPoints: { cli: 'src/cli/main.ts' },
    outdir: 'dist',
    // A command loads only the chunks that it imports.
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    platform: 'node',
    minifyWhitespace: true,
  }),
])
if (!process.argv.includes('--no-types')) {
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--emitDeclarationOnly'], { stdio: 'inherit' })
}
