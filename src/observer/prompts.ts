import type { Fold } from '../core/ledger/fold.js'
import type { Note } from '../core/ledger/observations.js'
import { presentFrom } from '../core/signals/flags/flags.js'
import { contentWords, coverage } from '../core/text/words.js'
import { CHECKER, COMPRESSOR, MONITOR } from './instructions.js'
import { noteLine, part, ruleLines, shownNotes, steeringLines } from './ledger-view.js'
import { linesAt, readableRefs, type Unread, unread } from './log-view.js'
import type { ModelRequest } from './model.js'

/** Reasoning counts as output, so this is far more than a reply needs. */
const MAX_OUTPUT_TOKENS = 8000
/** How the tokens of a prompt are shared out. */
const SHARES = { unread: 0.6, notes: 0.24, rules: 0.08, steering: 0.03, before: 0.05 }
const LATER_ENTRIES = 2
const RELATED = 0.3
const CHECKED_LENGTH = 1500

export const requestOf = (system: string, room: number, parts: string[]): ModelRequest => ({
  system,
  prompt: parts.join('\n\n'),
  maxOutputTokens: Math.min(MAX_OUTPUT_TOKENS, Math.round(room / 2)),
})

/** What a role has not read yet, as far as a prompt of `room` tokens holds it. A flag is only about the present. */
export function unreadBy(fold: Fold, role: 'compressor' | 'monitor', room: number): Unread {
  const from = Math.max(fold.observations.readTo[role], role === 'monitor' ? presentFrom(fold) - 1 : 0)
  return unread(fold, from, SHARES.unread * room)
}

/** A short reply at the start of the new entries means nothing without what it answers. */
function justBefore(fold: Fold, readTo: number, room: number): string[] {
  const said = fold.dialogue.moments.filter(({ ref, kind }) => ref <= readTo && kind !== 'step')
  const refs = [said.at(-1), said.findLast(({ kind }) => kind === 'statement')].flatMap((moment) => moment?.ref ?? [])
  return part('Read before', linesAt(fold, refs, SHARES.before * room, SHARES.before * room * 2.5))
}

export const compressorRequest = (fold: Fold, { lines, from, readTo }: Unread, room: number): ModelRequest =>
  requestOf(COMPRESSOR, room, [
    ...part('Rules', ruleLines(fold, readTo, SHARES.rules * room)),
    ...part('Your notes', shownNotes(fold, SHARES.notes * room).map(noteLine)),
    ...part('What the user did by hand', steeringLines(fold, SHARES.steering * room)),
    ...justBefore(fold, from, room),
    ...part('New entries', lines),
  ])

export const monitorRequest = (fold: Fold, { lines, from, readTo }: Unread, room: number): ModelRequest =>
  requestOf(MONITOR, room, [
    ...part('Rules', ruleLines(fold, readTo, SHARES.rules * room)),
    ...justBefore(fold, from, room),
    ...part('New entries', lines),
  ])

/** For each note, the latest things said after it on its subject. */
function laterOn(notes: readonly Note[], { dialogue, observations }: Fold): number[] {
  const earliest = Math.min(...notes.map(({ refs }) => Math.max(...refs)))
  const said = dialogue.moments.flatMap((moment) => {
    if (moment.kind === 'step' || moment.ref <= earliest || moment.ref > observations.readTo.compressor) return []
    const text = moment.kind === 'remark' ? moment.text : moment.passages.map(({ text }) => text).join(' ')
    return { ref: moment.ref, words: contentWords(text.slice(0, CHECKED_LENGTH)) }
  })
  return notes.flatMap(({ text, refs }) => {
    const subject = contentWords(text)
    const later = said.filter(({ ref, words }) => ref > Math.max(...refs) && coverage(subject, words) >= RELATED)
    return later.slice(-LATER_ENTRIES).map(({ ref }) => ref)
  })
}

/** The sync check. Undefined where there is nothing to check. */
export function checkerRequest(fold: Fold, room: number): ModelRequest | undefined {
  const notes = shownNotes(fold, SHARES.notes * room).filter(({ dispute }) => !dispute)
  if (notes.length === 0) return undefined
  const newest = readableRefs(fold)
    .filter((ref) => ref <= fold.observations.readTo.compressor)
    .slice(-6)
  const refs = [
    ...notes.map(({ refs }) => refs[0] ?? 0),
    ...laterOn(notes, fold),
    ...newest,
    ...notes.flatMap(({ refs }) => refs),
  ]
  return requestOf(CHECKER, room, [
    ...part('Notes', notes.map(noteLine)),
    ...part('Entries', linesAt(fold, refs, (1 - SHARES.notes) * room, CHECKED_LENGTH)),
  ])
}
