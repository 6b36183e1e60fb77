import type { Fold } from '../../ledger/fold.js'
import type { Moment, Remark, Statement } from '../../ledger/moment.js'
import { changedPaths } from '../trust/results.js'

/** A request, and all that happened until the next one. Answers to the agent's questions are part of it. */
export interface Turn {
  request: Statement
  /** Those after the request. */
  moments: Moment[]
  lastRef: number
  steps: number
  /** The files that it changed. */
  files: Set<string>
  reply?: Remark
}

export function turnsOf({ dialogue, lastRef }: Fold): Turn[] {
  const { reply } = dialogue.standing()
  const turns: Turn[] = []
  for (const moment of dialogue.moments) {
    const turn = turns.at(-1)
    if (moment.kind === 'statement' && (!turn || (moment.channel !== 'answer' && moment.channel !== 'feedback'))) {
      if (turn) turn.lastRef = Math.max(turn.request.ref, moment.ref - 1)
      turns.push({ request: moment, moments: [], lastRef, steps: 0, files: new Set() })
    } else if (turn) {
      turn.moments.push(moment)
      if (moment.kind === 'remark' && (moment.role === 'reply' || moment === reply)) turn.reply = moment
      if (moment.kind !== 'step') continue
      turn.steps++
      if (moment.outcome === 'ok') for (const path of changedPaths(moment)) turn.files.add(path)
    }
  }
  return turns
}

/** What the human typed, without what they pasted. */
export const typedSentences = ({ passages }: Statement): string[] =>
  passages.flatMap(({ text, pasted }) => (pasted ? [] : text))
