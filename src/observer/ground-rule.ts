import type { Fold } from '../core/ledger/fold.js'
import type { Edit, NoteEdit } from '../core/ledger/observation.js'
import { currentNotes } from '../core/ledger/observations.js'
import { HOLDS_OFF } from '../core/speech/classify.js'
import { consentIn } from '../core/speech/replies.js'
import { excerpt } from '../core/text/excerpt.js'
import type { Fields } from '../formats/json.js'
import { type Drop, evidenceOf, typedSentences } from './evidence.js'
import { activeRules } from './ledger-view.js'

const MOST_SENTENCES = 3
const QUOTED_LENGTH = 140

/** A rule is the human's whole sentence: the model only points at it, so it cannot cut off a "not". */
export function groundRule(proposal: Fields, fold: Fold, upTo: number): Edit[] | Drop {
  const evidence = evidenceOf(proposal, fold, upTo, ['user'])
  if (typeof evidence === 'string') return evidence
  const [{ ref, statement }] = evidence.sources
  const sentences = typedSentences(evidence)
  if (sentences.length === 0) return 'wrong speaker'
  if (sentences.length > MOST_SENTENCES) return 'too many'
  if (statement?.cancelled || sentences.some(({ text }) => fold.steering.isDropped(text))) return 'overruled'
  // A yes covers one action, and "don't fix anything yet" one task.
  const lasting = sentences.filter(
    ({ text, reading }) => (consentIn(text) !== 'granted' || reading.rule >= 0.5) && !HOLDS_OFF.test(text),
  )
  if (lasting.length === 0) return 'unsupported'
  const known = new Set(fold.rules.all.flatMap(({ passage, endedBy }) => [passage.text, endedBy?.passage.text]))
  const added = lasting.filter(({ text }) => !known.has(text))
  return added.length === 0 ? 'known' : added.map(({ text }) => ({ kind: 'rule', text, ref }))
}

/** The note that a rule is probably over. It is made of the human's words alone. */
export function groundLift(proposal: Fields, fold: Fold, upTo: number): Edit | Drop {
  const evidence = evidenceOf(proposal, fold, upTo, ['user'])
  if (typeof evidence === 'string') return evidence
  const rule = activeRules(fold).find(({ id }) => id === proposal.rule)
  if (!rule) return 'no such item'
  const later = typedSentences(evidence)
    .map(({ text }) => text)
    .join(' ')
  if (later === '') return 'wrong speaker'
  const [{ ref }] = evidence.sources
  if (ref <= Math.max(...rule.refs) || later === rule.text) return 'unsupported'
  const isOnRule = (note: NoteEdit) => note.kind === 'lift' && note.rule.text === rule.text
  const { notes, overruled } = fold.observations
  if ([...notes.values()].some((note) => isOnRule(note) && overruled.has(note.text))) return 'overruled'
  if (currentNotes(fold).some(isOnRule)) return 'known'
  const text = `“${excerpt(rule.text, QUOTED_LENGTH)}” is probably replaced by “${excerpt(later, QUOTED_LENGTH)}”`
  return {
    kind: 'lift',
    rule: { id: rule.id, text: rule.text },
    text,
    refs: [ref, ...rule.refs.slice(-1)],
    quote: evidence.quote,
    weight: 2,
  }
}
