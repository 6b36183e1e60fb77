import type { Fold } from '../core/ledger/fold.js'
import { excerpt } from '../core/text/excerpt.js'
import { ANSWERER, LENSES, type Lens, REVIEWER } from './instructions.js'
import { lastLines, part } from './ledger-view.js'
import { linesAt, readableRefs } from './log-view.js'
import type { ModelRequest } from './model.js'
import { requestOf } from './prompts.js'

/** A review reads the whole log at once, so it gets this many times the room of a pass. */
const REVIEW_ROOM = 3
const NEWEST = 30

/** Where the log does not fit, the user's words go first, then the newest entries, then the agent's, then calls. */
export function reviewerRequest(fold: Fold, briefing: string, lenses: readonly Lens[], room: number): ModelRequest {
  const all = readableRefs(fold).reverse()
  const refsOf = (kind: string) =>
    fold.dialogue.moments.flatMap((moment) => (moment.kind === kind ? moment.ref : [])).reverse()
  const refs = [...refsOf('statement'), ...all.slice(0, NEWEST), ...refsOf('remark'), ...all]
  return requestOf(REVIEWER, room, [
    ...part('Log', linesAt(fold, refs, REVIEW_ROOM * room)),
    // Quoted, so that its excerpts do not pass for entries.
    ...part('Briefing', [briefing.replace(/^/gm, '> ')]),
    ...part(
      'Judge it by',
      lenses.map((lens) => `${lens}: ${LENSES[lens]}`),
    ),
  ])
}

/** `found` are the references that a search gave, best first. Each comes with the entry before and after it. */
export function answererRequest(
  fold: Fold,
  question: string,
  {
    items,
    found,
  }: { items: readonly { kind: string; state?: string; text: string; refs: number[] }[]; found: number[] },
  room: number,
): ModelRequest {
  const all = readableRefs(fold)
  const around = (ref: number) => {
    // A result is shown with its call.
    const at = all.findLastIndex((each) => each <= ref)
    return [all[at], all[at + 1], all[at - 1]].filter((each) => each !== undefined)
  }
  const said = fold.dialogue.moments.flatMap(({ kind, ref }) => (kind === 'step' ? [] : ref)).reverse()
  const refs = [...[...found, ...items.flatMap(({ refs }) => refs)].flatMap(around), ...said]
  const ledger = items.map(
    ({ kind, state, text, refs }) =>
      `${kind}${state ? `, ${state}` : ''} (from ${refs.join(', ')}): ${excerpt(text, 400)}`,
  )
  return requestOf(ANSWERER, room, [
    ...part('Ledger', lastLines(ledger, 0.2 * room)),
    ...part('Entries', linesAt(fold, refs, 0.8 * room)),
    ...part('Question', [excerpt(question, 2000)]),
  ])
}
