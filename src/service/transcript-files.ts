import { readdirSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { Place } from './watch/places.js'

export const SKIPPED_FOLDERS = new Set(['subagents', 'node_modules', '.git'])

/** The transcripts that are in a place now. What cannot be listed is passed over. */
export function filesIn({ path, depth, names }: Place): string[] {
  try {
    if (!statSync(path).isDirectory()) return names.test(basename(path)) ? [path] : []
    const inside = depth < 0 ? [] : readdirSync(path).filter((name) => !SKIPPED_FOLDERS.has(name))
    return inside.flatMap((name) => filesIn({ path: join(path, name), depth: depth - 1, names }))
  } catch {
    return []
  }
}
