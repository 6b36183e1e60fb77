import { BY_HAND } from '../ledger/read-back.js'
import { PASTE } from '../text/briefing-lines.js'
import { splitLines } from '../text/clip.js'
import { type Draft, VALUE } from './draft.js'
import type { Scene } from './scene.js'

const PIN_STATES = { human: undefined, agent: "the agent's words", tool: 'tool data' }

/** Pins, and what the human put in the ledger by hand. None of it may be shed. */
export function draftSteering(draft: Draft, { fold, tailStart, archived }: Scene): void {
  const quote = (ref: number, state: string, text: string, source?: object) => {
    const block = draft.block({ section: 'rules', ref, label: 'User', state })
    draft.offer([draft.segment(block, text, 'run', source)], VALUE.required)
  }
  for (const { passage, statement, state, endedByHand, endedBy } of fold.rules.all) {
    if (archived.sources.has(passage)) continue
    if (statement.byHand && state === 'active') quote(statement.ref, BY_HAND, passage.text, passage)
    // The tail shows the rule as it was said, so the briefing has to say that it is over.
    else if (endedByHand && statement.message >= tailStart)
      quote(statement.ref, `${state} by ${endedBy?.statement.ref ?? 'hand'}`, passage.text)
  }
  for (const { text, ref, byHand } of fold.steering.corrections) if (byHand) quote(ref, 'correction', text)
  for (const { text, ref } of fold.steering.wishes) quote(ref, 'in another thread', text)
  for (const pin of fold.pins.filter(({ message }) => message < tailStart)) {
    const block = draft.block({ section: 'rules', ref: pin.ref, label: 'Pin', state: PIN_STATES[pin.origin] })
    // Pins keep their own line breaks and indentation.
    draft.offer(
      splitLines(pin.text.toWellFormed()).map((line) => draft.segment(block, PASTE + line, 'mark', pin)),
      VALUE.required,
    )
  }
}
