import type { NoteEdit } from '../ledger/observation.js'
import { hasMovedOn, momentAt, type Note, trustedNotes } from '../ledger/observations.js'
import { OUTCOME_WORDS } from '../ledger/read-back.js'
import { defused, PASTE } from '../text/briefing-lines.js'
import { textTokens } from '../tokens/text-tokens.js'
import { type Draft, type Segment, VALUE } from './draft.js'
import type { Scene } from './scene.js'

/** In the order in which they are read. A kind with `past` words can be overtaken by the very next entries. */
const KINDS: Record<NoteEdit['kind'], { words: string; value: number; past?: string }> = {
  account: { words: 'where the work stands', value: 1.7 * VALUE.high, past: 'where the work stood' },
  goal: { words: 'asked for, not done', value: 1.4 * VALUE.high, past: 'was still to do' },
  promise: { words: 'offered or promised, not done', value: 1.1 * VALUE.high, past: 'was offered or promised' },
  hypothesis: { words: 'hypothesis', value: 1.3 * VALUE.high, past: 'was the hypothesis' },
  lift: { words: 'not confirmed, so the rule stays', value: 1.3 * VALUE.high },
  correction: { words: 'corrected', value: 1.1 * VALUE.high },
  decision: { words: 'decided', value: 1.1 * VALUE.high },
  insight: { words: 'finding', value: 1.1 * VALUE.high },
  rejected: { words: 'not taken', value: VALUE.high },
  formula: { words: 'formula', value: VALUE.high },
  meaning: { words: 'meaning', value: 0.9 * VALUE.high },
  thread: { words: 'thread', value: 0.9 * VALUE.high },
}
const ORDER = Object.keys(KINDS)
const BY_WEIGHT = [0.7, 1.1, 1.35]
/** A model's words never take more of a briefing than this, however many it wrote. */
const SHARE = 0.4
const HEAD_TOKENS = 10

/** What the human typed, and the question or call without which it means nothing. */
const isHumans = ({ block: { label, state }, text }: Segment) =>
  label === 'User' ? !text.startsWith(PASTE) : label === 'Asked' || state?.startsWith(OUTCOME_WORDS.rejected)

/**
 * Notes stand in only for the agent's part of the history that the observer has read. Any of the human's words may be
 * a rule that the ledger has missed, and the present is always told better by extraction.
 */
const givesWay = (segment: Segment, readTo: number): boolean =>
  segment.block.section === 'working' ||
  (segment.block.section === 'history' && segment.block.ref <= readTo && !isHumans(segment))

/** Offers the observer's notes, and returns whether there are any. `shown` is what the briefing holds without them. */
export function draftNotes(draft: Draft, scene: Scene, shown: readonly Segment[]): boolean {
  const { fold } = scene
  let room = SHARE * scene.budget
  const chosen = trustedNotes(fold)
    .filter((note) => !KINDS[note.kind].past || !hasMovedOn(fold, knownTo(note, scene)))
    .map((note) => ({ note, text: textOf(note), value: worthOf(note, scene) }))
    .sort((a, b) => b.value - a.value)
    .filter(({ text }) => {
      const tokens = HEAD_TOKENS + textTokens(text)
      if (tokens > room) return false
      room -= tokens
      return true
    })
    .sort((a, b) => ORDER.indexOf(a.note.kind) - ORDER.indexOf(b.note.kind) || refOf(a.note) - refOf(b.note))
  if (chosen.length === 0) return false
  const readTo = fold.observations.readTo.compressor
  const line = (ref: number, state: string, text: string, source?: Note) =>
    draft.segment(draft.block({ section: 'notes', ref, label: 'Note', state }), text, 'run', source)
  const caveat = isBehind(readTo, scene) ? [line(readTo, 'read to here', 'Later entries overrule these notes.')] : []
  for (const { note, text, value } of chosen)
    draft.offer([...caveat, line(refOf(note), stateOf(note, scene), text, note)], value)
  draft.offer(
    shown.filter((segment) => !givesWay(segment, readTo)),
    VALUE.required,
  )
  return true
}

const isBehind = (ref: number, { fold }: Scene) => (fold.dialogue.moments.at(-1)?.ref ?? 0) > ref

const refOf = ({ refs }: Note) => refs[0] ?? 0

const textOf = ({ text, reason }: Note) => defused(reason ? `${text} Why: ${reason}` : text)

/** An account is of its moment. Any other note has stood through all that the observer has read since. */
const knownTo = (note: Note, { fold }: Scene) =>
  note.kind === 'account' ? note.asOf : fold.observations.readTo.compressor

/** A choice that the agent made alone must not pass for the user's. */
function decidedBy({ refs }: Note, { fold }: Scene): string {
  const isUsers = (ref = 0) => momentAt(fold.dialogue.moments, ref)?.kind === 'statement'
  return isUsers(refs[0])
    ? "the user's decision"
    : refs.some(isUsers)
      ? "decided, in the agent's words"
      : "the agent's choice"
}

function stateOf(note: Note, scene: Scene): string {
  const { words, past } = KINDS[note.kind]
  const known = knownTo(note, scene)
  const present = note.kind === 'decision' ? decidedBy(note, scene) : words
  const state = past && isBehind(known, scene) ? `${past} at ${known}` : present
  return note.restsOnTool ? `${state}; tool data` : state
}

function worthOf(note: Note, scene: Scene): number {
  const { value, past } = KINDS[note.kind]
  const freshness = past
    ? 0.3 + 0.7 * scene.recency(knownTo(note, scene))
    : 0.75 + 0.25 * scene.recency(Math.max(...note.refs))
  return value * (BY_WEIGHT[note.weight - 1] ?? 1) * freshness * scene.emphasis(note.text)
}
