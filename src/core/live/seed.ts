import { clip, oneLine, plural } from '../text/clip.js'
import type { Listing, LiveItem, LiveState } from './state-types.js'

export const SEED_WORDS = 500
/** Kept free for the line that says what is left out. */
const CLOSING_WORDS = 70
const LINE_LENGTH = 200
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`
const WORD = new RegExp(String.raw`[${UNSPACED}]|[^\s${UNSPACED}]{1,30}`, 'gu')

/** In a script without spaces each character counts as a word, and so does every 30 characters of an unbroken run. */
export const wordCount = (text: string): number => text.match(WORD)?.length ?? 0

type Source = Omit<LiveState, 'seed'>

interface Part {
  noun: string
  listing: Listing
  /** The most items, and the most words, that it may take. */
  most: [items: number, words: number]
  line(item: LiveItem): string
}

const short = (text: string) => clip(oneLine(text), LINE_LENGTH)
const withReason = ({ text, reason }: LiveItem) => short(text) + (reason ? ` (${clip(reason, 90)})` : '')
const byOrigin = ({ origin, kind }: LiveItem, human: string, agent = human) =>
  origin === 'observer' ? `Observer's note (${kind})` : origin === 'human' ? human : agent

/** In the order in which they get room. A rule is whole or left out: half of one may say the opposite. */
function partsOf(state: Source): Part[] {
  // An idle goal is perhaps over, so it is not counted as open.
  const owed = state.goals.items.filter(
    ({ id, idleTurns }) => id !== state.focus.request?.id && idleTurns === undefined,
  )
  const goals = owed.slice(0, 6)
  return [
    {
      noun: 'rule',
      listing: state.rules,
      most: [Infinity, 200],
      line: ({ kind, origin, text }) => `${kind === 'rule' ? "User's rule" : `Pinned (${origin})`}: ${oneLine(text)}`,
    },
    {
      noun: 'open goal',
      listing: { items: goals, omitted: owed.length - goals.length },
      most: [6, 100],
      line: ({ kind, state, text }) => `Owed (${kind}, ${state}): ${short(text)}`,
    },
    {
      noun: 'correction',
      listing: state.corrections,
      most: [2, 50],
      line: (item) => `${byOrigin(item, 'User corrected')}: ${short(item.text)}`,
    },
    {
      noun: 'decision',
      listing: state.decisions,
      most: [3, 90],
      line: (item) => `${byOrigin(item, 'Decided by the user', 'Decided by the agent')}: ${short(item.text)}`,
    },
    {
      noun: 'insight',
      listing: state.insights,
      most: [2, 80],
      line: (item) => `${byOrigin(item, "Finding, in the user's words", 'Agent found')}: ${short(item.text)}`,
    },
    {
      noun: 'rejected path',
      listing: state.rejected,
      most: [2, 50],
      line: (item) => `${byOrigin(item, 'Not taken')}: ${withReason(item)}`,
    },
    {
      noun: 'formula',
      listing: state.formulas,
      most: [2, 40],
      line: (item) => `${byOrigin(item, 'Formula')}: ${short(item.text)}`,
    },
    {
      noun: 'changed file',
      listing: state.artifacts,
      most: [4, 30],
      line: ({ text, state }) => `File (${state}): ${short(text)}`,
    },
  ]
}

function openingOf({ folder, branch, threads, focus }: Source): string[] {
  const main = threads.find(({ status }) => status === 'main')
  const current = threads.find(({ id }) => id === focus.thread)
  const { request, redirect } = focus
  return [
    folder && `Folder: ${short(folder)}${branch ? `, branch ${short(branch)}` : ''}`,
    main && main.id !== request?.id.replace('request', 'thread') && `Main thread: ${main.name}`,
    current && current !== main && `Current thread: ${current.name}`,
    redirect?.on && `Focus on: ${short(redirect.on)}`,
    redirect?.not && `Not on: ${short(redirect.not)}`,
    focus.answers && `Agent had said: ${short(focus.answers)}`,
    request && `Last request (${request.state}): ${short(request.text)}`,
    focus.agentSaid && `Agent then said: ${short(focus.agentSaid)}`,
  ].filter((line) => typeof line === 'string' && line !== '') as string[]
}

/** Enough to pick the conversation up again, in `SEED_WORDS` words at most. Its last line says what it leaves out. */
export function seedOf(state: Source): string {
  const lines: string[] = []
  let room = SEED_WORDS - CLOSING_WORDS
  for (const line of openingOf(state)) {
    // Unspaced text would otherwise leave no room for the rules.
    const fitted = wordCount(line) > 45 ? clip(line, 70) : line
    if (wordCount(fitted) > room) break
    lines.push(fitted)
    room -= wordCount(fitted)
  }
  const leftOut: string[] = []
  for (const { noun, listing, most, line } of partsOf(state)) {
    const taken: string[] = []
    let allowance = Math.min(room, most[1])
    for (const text of listing.items.slice(-most[0]).map(line).reverse()) {
      const words = wordCount(text)
      if (words > allowance) continue
      taken.unshift(text)
      allowance -= words
      room -= words
    }
    lines.push(...taken)
    const left = listing.items.length + listing.omitted - taken.length
    if (left > 0) leftOut.push(plural(left, noun))
  }
  const rest = [...leftOut, 'earlier turns and all tool output'].join(', ')
  return [...lines, `Left out: ${rest}. For the checked briefing, run threadkeep resume.`].join('\n')
}
