import type { Draft } from './draft.js'
import { string } from './json.js'

/** The first line of what the `search` tool finds. */
export const SEARCH_MARK = 'Threadkeep found:'

const SEARCH_TOOL = /threadkeep_{1,2}search$/
/** Codex leaves the server out of a tool's name, or calls the tool from a script. */
const SEARCH_SCRIPT = /^[^\n]{0,80}\btools\.\w*threadkeep_{1,2}search\([^\n]*\s*(?:text\(\w+\);?\s*)?$/
/** Hosts put a few lines of their own before a result. */
const ENVELOPE_LENGTH = 120

/** An agent's search of its own log, or what that found. Indexed, the call would be the best hit of its own query. */
export function isOwnSearch(entry: Draft): boolean {
  if (entry.kind === 'result') return entry.text.slice(0, ENVELOPE_LENGTH).includes(SEARCH_MARK)
  if (entry.kind !== 'call') return false
  const { name, input } = entry
  if (name === 'search') return Object.keys(input).every((key) => key === 'query' || key === 'cursor')
  return SEARCH_TOOL.test(name) || (name === 'exec' && SEARCH_SCRIPT.test((string(input.input) ?? '').slice(0, 1000)))
}
