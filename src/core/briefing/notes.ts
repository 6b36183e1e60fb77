import type { NoteEdit } from '../ledger/observation.js'
import { type Note, trustedNotes } from '../ledger/observations.js'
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
 * Offers the observer's notes, and returns whether there are any. `shown` is what the briefing holds without them.
 * They take no room from the human's words in it, since any of those may be a rule that the ledger has missed.
 */
export function draftNotes(draft: Draft, scene: Scene, shown: readonly Segment[]): boolean {
  let room = SHARE * scene.budget
  const chosen = trustedNotes(scene.fold)
    .map((note) => ({ note, text: textOf(note), value: worthOf(note, scene) }))
    .sort((a, b) => b.value - a.value)
    .filter(({ text }) => {
      const tokens = HEAD_TOKENS + textTokens(text)
      if (tokens > room) return false
      room -= tokens
      return true
    })
    .sort((a, b) => ORDER.indexOf(a.note.kind) - ORDER.indexOf(b.note.kind) || refOf(a.note) - refOf(b.note))
  for (const { note, text, value } of chosen) {
    const block = draft.block({ section: 'notes', ref: refOf(note), label: 'Note', state: stateOf(note, scene) })
    draft.offer([draft.segment(block, text, 'run', note)], value)
  }
  if (chosen.length > 0) draft.offer(shown.filter(isHumans), VALUE.required)
  return chosen.length > 0
}

const refOf = ({ refs }: Note) => refs[0] ?? 0

const textOf = ({ text, reason }: Note) => defused(reason ? `${text} Why: ${reason}` : text)

/** An account is of its moment. Any other note has stood through all that the observer has read since. */
const knownTo = (note: Note, { fold }: Scene) =>
  note.kind === 'account' ? note.asOf : fold.observations.readTo.compressor

function stateOf(note: Note, scene: Scene): string {
  const { words, past } = KINDS[note.kind]
  const known = knownTo(note, scene)
  const isOvertaken = past && (scene.fold.dialogue.moments.at(-1)?.ref ?? 0) > known
  const state = isOvertaken ? `${past} at ${known}; later entries overrule it` : words
  return note.restsOnTool ? `${state}; tool data` : state
}

function worthOf(note: Note, scene: Scene): number {
  const { value, past } = KINDS[note.kind]
  const freshness = past
    ? 0.3 + 0.7 * scene.recency(knownTo(note, scene))
    : 0.75 + 0.25 * scene.recency(Math.max(...note.refs))
  return value * (BY_WEIGHT[note.weight - 1] ?? 1) * freshness * scene.emphasis(note.text)
}
