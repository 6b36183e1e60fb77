import { build } from 'esbuild'

export async function buildWeb(): Promise<void> {
  await build({
    entryPoints: ['web/app.tsx', 'web/app.css', 'web/index.html', 'web/icon.svg'],
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir: 'dist/web',
    bundle: true,
    minify: true,
    format: 'esm',
    target: ['chrome123', 'firefox128', 'safari17.5'],
    logLevel: 'warning',
  })
}
