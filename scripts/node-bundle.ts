import { readFileSync, writeFileSync } from 'node:fs'
import manifest from '../package.json' with { type: 'json' }

/** Each is dozens or hundreds of files, and loading those took longer than most commands' work. */
const BUNDLED = ['kysely', 'unbash']

/** esbuild's options for a program that starts afresh each time. It loads only the chunks that it imports. */
export const forNode = {
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: Object.keys(manifest.dependencies).filter((name) => !BUNDLED.includes(name)),
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  minifyWhitespace: true,
  logLevel: 'warning',
} as const

export const licenceOf = (name: string): string => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, 'utf8')}`

export function writeLicences(): void {
  writeFileSync('dist/THIRD-PARTY-LICENCES.txt', BUNDLED.map(licenceOf).join('\n'))
}
