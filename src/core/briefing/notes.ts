import type { NoteEdit } from '../ledger/observation.js'
import { type Note, trustedNotes } from '../ledger/observations.js'
import { defused } from '../text/briefing-lines.js'
import { textTokens } from '../tokens/text-tokens.js'
import { type Draft, VALUE } from './draft.js'
import type { Scene } from './scene.js'

/** In the order in which they are read. What `passes` can be settled by the very next entries. */
const KINDS: Record<NoteEdit['kind'], { words: string; value: number; passes?: true }> = {
  account: { words: 'where the work stands', value: 1.7 * VALUE.high, passes: true },
  goal: { words: 'asked for, not done', value: 1.4 * VALUE.high, passes: true },
  promise: { words: 'offered or promised, not done', value: 1.1 * VALUE.high, passes: true },
  hypothesis: { words: 'hypothesis', value: 1.3 * VALUE.high, passes: true },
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
const BY_WEIGHT = [0.55, 0.85, 1.15]
/** A model's words never take more of a briefing than this, however many it wrote. */
const SHARE = 0.4
const HEAD_TOKENS = 10

/** The observer's notes. None is required, so they can never cost a briefing a rule or a request. */
export function draftNotes(draft: Draft, scene: Scene): void {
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
}

const refOf = ({ refs }: Note) => refs[0] ?? 0

const textOf = ({ text, reason }: Note) => defused(reason ? `${text} Why: ${reason}` : text)

const isBehind = ({ fold }: Scene) => (fold.dialogue.moments.at(-1)?.ref ?? 0) > fold.observations.readTo.compressor

/** An account is of its moment. Any other note has stood through all that the observer has read since. */
const knownTo = (note: Note, { fold }: Scene) =>
  note.kind === 'account' ? note.asOf : fold.observations.readTo.compressor

function stateOf(note: Note, scene: Scene): string {
  const { words, passes } = KINDS[note.kind]
  const isDated = passes && (isBehind(scene) || knownTo(note, scene) < scene.fold.observations.readTo.compressor)
  return `${words}${isDated ? ` as of ${knownTo(note, scene)}` : ''}${note.restsOnTool ? '; from tool data' : ''}`
}

function worthOf(note: Note, scene: Scene): number {
  const { value, passes } = KINDS[note.kind]
  const freshness = passes
    ? 0.3 + 0.7 * scene.recency(knownTo(note, scene))
    : 0.75 + 0.25 * scene.recency(Math.max(...note.refs))
  return value * (BY_WEIGHT[note.weight - 1] ?? 1) * freshness * scene.emphasis(note.text)
}
