import { redact } from '../core/secrets/redact.js'
import { oneLine } from '../core/text/clip.js'

/** Anything shorter turns up in other texts by chance. */
const SHORTEST_QUOTE = 8

const plain = (text: string) => oneLine(text).toLowerCase()
const holds = (whole: string, part: string) => whole === part || (part.length >= SHORTEST_QUOTE && whole.includes(part))

/** A test for whether a text holds one of these, or is an excerpt of one: as it was said, or redacted. */
export function quoting(originals: readonly string[]): (text: string | undefined) => boolean {
  const sources = originals.flatMap((text) => [plain(text), plain(redact(text))]).filter(Boolean)
  return (text = '') => {
    const excerpts = text.split(/…|\n/).map(plain)
    return sources.some((source) => holds(plain(text), source) || excerpts.some((excerpt) => holds(source, excerpt)))
  }
}

/** A stricter test: whether a text is one of these, whole or cut short. */
export function copying(originals: readonly string[]): (text: string | undefined) => boolean {
  const sources = originals.map((text) => plain(redact(text)))
  return (text = '') => {
    const copy = plain(redact(text))
    const start = copy.length > SHORTEST_QUOTE && copy.endsWith('…') ? copy.slice(0, -1) : undefined
    return sources.some((source) => source === copy || (start !== undefined && source.startsWith(start)))
  }
}
