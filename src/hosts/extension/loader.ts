import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Setup } from '../install/installer.js'
import type { Runtime } from './runtime.js'

/**
 * The file that a host finds among its extensions. It only points at the package, so an upgrade needs no new install.
 * `warn` is code that shows `message` through `host`: the host must still start once the package is gone.
 */
export function loaderSource(name: string, { node, dist }: Setup, warn: string): string {
  const url = pathToFileURL(join(dist, 'extensions', `${name}.js`)).href
  const runtime: Runtime = { node, worker: join(dist, 'hooks', 'worker.js') }
  return `// Written by \`threadkeep install ${name}\`. Remove it with \`threadkeep uninstall ${name}\`.
const url = ${JSON.stringify(url)}
const runtime = ${JSON.stringify(runtime)}

export default async function threadkeep(host) {
  try {
    return await (await import(url)).default(host, runtime)
  } catch (error) {
    const message = \`Threadkeep is off, since it did not load. Run "threadkeep install ${name}". \${error.message}\`
    ${warn}
  }
}
`
}
