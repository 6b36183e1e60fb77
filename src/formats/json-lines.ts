import { type Fields, isFields, parseJson } from './json.js'

export interface Skipped {
  /** Counted from 1. */
  line: number
  reason: string
}

export const TORN_LAST_LINE = 'the last record is cut short or corrupt'

/** Reads objects that follow one another: one on each line, or each over several lines as `jq` prints them. */
export function parseJsonLines(text: string): { records: Fields[]; skipped: Skipped[] } {
  const records: Fields[] = []
  const skipped: Skipped[] = []
  const lines = text.split('\n')
  const last = lines.findLastIndex((line) => line.trim() !== '')
  for (let index = 0; index <= last; index++) {
    const start = index
    const line = lines[index] ?? ''
    if (line.trim() === '') continue
    if (line.trimEnd() === '{') index = endOfPrinted(lines, start)
    const found = parseRecords(index === start ? line : lines.slice(start, index + 1).join('\n'))
    for (const record of found ?? []) records.push(record)
    if (!found)
      skipped.push({
        line: start + 1,
        reason: index >= last ? TORN_LAST_LINE : 'not a JSON object',
      })
  }
  return { records, skipped }
}

/** Only a printed record's own braces start a line. An opening one means that this record was cut short. */
function endOfPrinted(lines: readonly string[], start: number): number {
  for (let index = start + 1; index < lines.length; index++) {
    if (lines[index]?.startsWith('}')) return index
    if (lines[index]?.startsWith('{')) return index - 1
  }
  return lines.length - 1
}

function parseRecords(text: string): Fields[] | undefined {
  const value = parseJson(text)
  if (value !== undefined) return isFields(value) ? [value] : undefined
  // A host that resumes after a crash can append to a line that lacks its newline.
  const glued = splitObjects(text).map(parseJson)
  return glued.length > 1 && glued.every(isFields) ? glued : undefined
}

function splitObjects(text: string): string[] {
  const pieces: string[] = []
  let start = 0
  let depth = 0
  let inString = false
  for (let index = 0; index < text.length; index++) {
    const char = text[index]
    if (inString && char === '\\') index++
    else if (char === '"') inString = !inString
    else if (!inString && char === '{') depth++
    else if (!inString && char === '}' && --depth === 0) {
      pieces.push(text.slice(start, index + 1))
      start = index + 1
    }
  }
  return text.slice(start).trim() === '' ? pieces : []
}
