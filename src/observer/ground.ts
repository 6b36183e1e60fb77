import type { Fold } from '../core/ledger/fold.js'
import { type Edit, NOTE_KINDS, type Observation } from '../core/ledger/observation.js'
import { currentNotes } from '../core/ledger/observations.js'
import type { Severity } from '../core/signals/signal-types.js'
import { type Fields, fields } from '../formats/json.js'
import { checkedWords, type Drop, evidenceOf } from './evidence.js'
import { groundNote } from './ground-note.js'
import { groundLift, groundRule } from './ground-rule.js'
import type { Source } from './source.js'

export interface Grounded {
  edits: Edit[]
  dropped: Drop[]
}

/** A statement of a model's that rests on the log. */
export interface Point {
  text: string
  severity: Severity
  refs: number[]
  quote: string
}

type Pass = Pick<Observation, 'role' | 'model'> & { readTo: number }

const ALLOWED: Record<Observation['role'], readonly unknown[]> = {
  compressor: [...NOTE_KINDS, 'rule', 'lift', 'retire', 'question'],
  checker: ['retire', 'dispute'],
  monitor: ['flag'],
  reviewer: [],
}
const FLAGS = ['drift', 'trust error', 'hygiene gap'] as const
const SEVERITIES = ['low', 'medium', 'high'] as const
const POINT_LENGTH = 400
/** A reply with more of a kind than this has lost its judgement, and none of them is taken. */
const MOST_IN_REPLY: Partial<Record<Edit['kind'], number>> = { lift: 2, rule: 12, flag: 5 }
/** In characters. Every briefing must hold these sentences. */
const MOST_PROTECTED = 4000

export function groundPoint(proposal: unknown, fold: Fold, upTo: number, speakers?: Source['speaker'][]): Point | Drop {
  const { text, severity } = fields(proposal)
  const evidence = evidenceOf(fields(proposal), fold, upTo, speakers)
  if (typeof evidence === 'string') return evidence
  const words = checkedWords(text, POINT_LENGTH, fold)
  if (typeof words === 'string') return words
  const { refs, quote } = evidence
  return { ...words, severity: SEVERITIES.find((each) => each === severity) ?? 'medium', refs, quote }
}

function groundVerdict(proposal: Fields, fold: Fold, { model, readTo }: Pass): Edit | Drop {
  const evidence = evidenceOf(proposal, fold, readTo)
  if (typeof evidence === 'string') return evidence
  const note = currentNotes(fold).find(({ id }) => id === proposal.note)
  if (!note) return 'no such item'
  const retire: Edit = { kind: 'retire', note: note.id, refs: evidence.refs }
  if (proposal.kind === 'retire')
    return note.dispute || Math.max(...evidence.refs) >= Math.min(...note.refs) ? retire : 'unsupported'
  // A model that finds its own note wrong disagrees with nobody.
  if (note.model === model) return retire
  const words = checkedWords(proposal.text, POINT_LENGTH, fold)
  return typeof words === 'string' ? words : { kind: 'dispute', note: note.id, ...words, refs: evidence.refs }
}

function groundEdit(proposal: Fields, fold: Fold, pass: Pass): Edit | Edit[] | Drop {
  const { kind } = proposal
  if (!ALLOWED[pass.role].includes(kind)) return 'malformed'
  const noteKind = NOTE_KINDS.find((each) => each === kind)
  if (noteKind) return groundNote(noteKind, proposal, fold, pass.readTo)
  if (kind === 'rule') return groundRule(proposal, fold, pass.readTo)
  if (kind === 'lift') return groundLift(proposal, fold, pass.readTo)
  if (kind === 'retire' || kind === 'dispute') return groundVerdict(proposal, fold, pass)
  const point = groundPoint(proposal, fold, pass.readTo, kind === 'question' ? ['user', 'agent'] : undefined)
  if (typeof point === 'string') return point
  const { text, severity, refs } = point
  if (kind === 'question') return { kind, text, refs }
  const flag = FLAGS.find((each) => each === proposal.flag)
  return flag
    ? { kind: 'flag', flag: { kind: flag, severity, text: `${text} (Raised by ${pass.model}.)`, refs } }
    : 'malformed'
}

/** The proposals that rest on the log, as edits. The others are only counted. */
export function ground(proposals: readonly unknown[], fold: Fold, pass: Pass): Grounded {
  const results = proposals.flatMap((proposal) => groundEdit(fields(proposal), fold, pass))
  const countOf = (kind: string) => proposals.filter((proposal) => fields(proposal).kind === kind).length
  const grounded: Grounded = { edits: [], dropped: [] }
  const seen = new Set<string>()
  let room = MOST_PROTECTED - [...fold.observations.protectedRules].join('').length
  for (const result of results) {
    if (typeof result === 'string') grounded.dropped.push(result)
    else if (countOf(result.kind) > (MOST_IN_REPLY[result.kind] ?? Infinity)) grounded.dropped.push('too many')
    else if (
      seen.size === seen.add('note' in result ? result.note : 'text' in result ? result.text : result.flag.text).size
    )
      grounded.dropped.push('known')
    else if (result.kind === 'rule' && result.text.length > room) grounded.dropped.push('too many')
    else {
      if (result.kind === 'rule') room -= result.text.length
      grounded.edits.push(result)
    }
  }
  return grounded
}
