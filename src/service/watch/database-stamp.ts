import { statSync } from 'node:fs'

const COMMIT_MS = 1500

/** A commit becomes visible a moment after its last write, so the stamp keeps changing for that long. */
export function databaseStamp(file: string): string {
  const written = [file, `${file}-wal`].map((each) => statSync(each, { throwIfNoEntry: false })?.mtimeMs ?? 0)
  const now = Date.now()
  return `${written} ${written.some((time) => Math.abs(now - time) < COMMIT_MS) ? now : ''}`
}
