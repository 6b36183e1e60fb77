import { BRIEFING_MARK } from '../conversation/entry.js'

/**
 * A briefing is a list of excerpts. Each starts in the first column, as `[ref] Label (state): text`, and all its
 * further lines are indented, so no quoted text can start an excerpt or a section of its own.
 */
export interface Excerpt {
  ref: number
  label: string
  state?: string
  text: string
  /** Tool output, from the lines that start with `DATA`. */
  data: string[]
}

export const INDENT = '\n  '
export const DATA = '| '
export const PASTE = '> '

export const excerptHead = ({ ref, label, state }: Pick<Excerpt, 'ref' | 'label' | 'state'>): string =>
  `[${ref}] ${label}${state ? ` (${state})` : ''}:`

/** Whether an excerpt is in the human's own words. */
export const isQuote = ({ label, state }: Pick<Excerpt, 'label' | 'state'>): boolean =>
  label === 'User' || (label === 'Pin' && !state)

export const briefingTitle = (lastRef: number): string => `${BRIEFING_MARK} of entries 1-${lastRef}`

const TITLE = new RegExp(`^${BRIEFING_MARK} of entries 1-(\\d{1,12})$`, 'm')
const HEAD = /^\[(\d{1,12})\] (\w+)(?: \(([^()]{1,80})\))?:(?: |$)/

export function parseBriefing(briefing: string): { lastRef: number; excerpts: Excerpt[] } {
  const excerpts: Excerpt[] = []
  let current: Excerpt | undefined
  for (const line of briefing.split(/\r?\n/)) {
    if (!line.startsWith('  ')) {
      const [head, ref, label = '', state] = HEAD.exec(line) ?? []
      current =
        head === undefined ? undefined : { ref: Number(ref), label, state, text: line.slice(head.length), data: [] }
      if (current) excerpts.push(current)
    } else if (current && current.label !== 'User' && line.startsWith(DATA, 2))
      current.data.push(line.slice(2 + DATA.length))
    else if (current) current.text += current.text === '' ? line.slice(2) : `\n${line.slice(2)}`
  }
  return { lastRef: Number(TITLE.exec(briefing)?.[1] ?? 0), excerpts }
}

/** Keeps text that is not the human's from passing, to the eye, for an excerpt or for the host's markup. */
export const defused = (text: string): string =>
  text
    .replace(/\[(\d+)\](?= ?(?:User|Pin|Asked)\b)/gi, '($1)')
    .replace(/<(?=\/?(?:system|user|human|assistant|\|))/gi, '‹')

export const BRIEFING_END = 'End of record;'
const FOOT = new RegExp(`^${BRIEFING_END}.*$`, 'm')
const NOT_OF_A_BRIEFING = /\n(?!\[\d+\] \w| {2}|## |\r?\n|$)/

/** Splits a message that starts with a briefing from what a person wrote under it. */
export function splitBriefing(text: string): [briefing: string, rest: string] {
  const foot = FOOT.exec(text)
  // Without its last line, it ends where its grammar does. One that has excerpts was merely cut short.
  const end = foot
    ? foot.index + foot[0].length
    : /^\[\d+\] \w/m.test(text)
      ? text.length
      : text.search(NOT_OF_A_BRIEFING)
  return end < 0 ? [text, ''] : [text.slice(0, end), text.slice(end).trim()]
}
