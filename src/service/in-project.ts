import { existsSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'

/** Those of a folder, or else of the nearest one above it that has any, as far as the root of its repository. */
export function inProject<Item extends { folder?: string }>(all: readonly Item[], folder: string): Item[] {
  if (existsSync(join(folder, '.git'))) return all.filter((item) => `${item.folder}${sep}`.startsWith(folder + sep))
  const here = all.filter((item) => item.folder === folder)
  return here.length > 0 || dirname(folder) === folder ? here : inProject(all, dirname(folder))
}
