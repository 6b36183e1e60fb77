import { clip, figure, oneLine } from '../text/clip.js'

/** Turns an ISO time into `YYYY-MM-DD HH:MM`, in whatever zone the reader is in. */
export type Clock = (time: string) => string

export const utcClock: Clock = (time) => time.slice(0, 16).replace('T', ' ')

/** Leaves out the date where it is `date`. */
export const withinDay =
  (date: string, clock: Clock): Clock =>
  (time) =>
    clock(time).replace(`${date} `, '')

const CODE_SPAN = /(`[^`]{1,120}`)/
/** Dataview runs a span that starts with `=` or `$=`, and Templater runs its tags wherever they are. */
const INERT_CODE = /^`(?!.*::)[\p{L}\p{N}_./@~-][^`<>|[\]%$\\]*`$/u
const MARKUP =
  /[\\`*[\]<>|#$%~^{}]|&(?=#?\w{1,32};)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|=(?==)|(?<==)=|:(?=\/\/)|(?<=:):|(?<=www)\.|(?<=\w)@/giu
const STARTS_BLOCK = /^(?:[-+=]|\d{1,9}[.)](?= |$))/
const DIRECTION_MARKS = /[\u202a-\u202e\u2066-\u2069]/g

/** Conversation text as one line of Markdown that can only ever be text. Harmless code spans stay code. */
export function plain(text: string, length = Infinity): string {
  return clip(oneLine(text.replace(DIRECTION_MARKS, '')), length)
    .split(CODE_SPAN)
    .map((part, index, parts) => {
      // Backticks that touch would pair up differently.
      const standsAlone = !parts[index - 1]?.endsWith('`') && (parts[index + 1] !== '' || index + 2 === parts.length)
      return index % 2 === 1 && standsAlone && INERT_CODE.test(part) && (parts[index - 1] !== '' || index === 1)
        ? part
        : part.replace(MARKUP, '\\$&')
    })
    .join('')
    .replace(STARTS_BLOCK, (start) => `${start.slice(0, -1)}\\${start.slice(-1)}`)
}

/** A heading and its lines; nothing where there are none. */
export const section = (heading: string, lines: readonly string[], level = 2): string[] =>
  lines.length === 0 ? [] : [`${'#'.repeat(level)} ${heading}\n\n${lines.join('\n')}`]

/** The first `most` items as a list, and how many more there are. */
export function bullets<Item>(
  items: readonly Item[],
  most: number,
  line: (item: Item) => string,
  { omitted = 0, noun = '' } = {},
): string[] {
  const more = Math.max(0, items.length - most) + omitted
  return [
    ...items.slice(0, most).map((item) => `- ${line(item)}`),
    ...(more > 0 ? [`- *and ${figure(more)} more${noun && ` ${noun}${more === 1 ? '' : 's'}`}*`] : []),
  ]
}

export const page = (blocks: readonly string[]): string => `${blocks.join('\n\n')}\n`

export const references = (refs: readonly number[]): string =>
  refs.length === 0 ? '' : ` (${refs.length === 1 ? 'entry' : 'entries'} ${refs.slice(-4).join(', ')})`
