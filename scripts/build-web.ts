import { build } from 'esbuild'
import { licenceOf } from './node-bundle.js'

/** Their licences must go with every copy of the bundle. */
const BUNDLED = ['preact', 'eventsource-parser']

export async function buildWeb(): Promise<void> {
  await build({
    entryPoints: ['web/app.tsx', 'web/app.css', 'web/index.html', 'web/icon.svg'],
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir: 'dist/web',
    bundle: true,
    minify: true,
    format: 'esm',
    target: ['chrome123', 'firefox128', 'safari17.5'],
    footer: { js: BUNDLED.map((name) => `/*! ${licenceOf(name)}*/`).join('\n') },
    logLevel: 'warning',
  })
}
