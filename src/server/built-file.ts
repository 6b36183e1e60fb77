import { createRequire } from 'node:module'
import { join } from 'node:path'

/** A path in `dist`. The package's name leads to the same place from the source and from any chunk of the bundle. */
export const builtFile = (path: string): string =>
  join(createRequire(import.meta.url).resolve('threadkeep/package.json'), '../dist', path)
