import type { Receipt } from '../../core/compaction/receipt.js'
import type { Flag } from '../../core/signals/signal-types.js'
import { figure, oneLine, plural } from '../../core/text/clip.js'
import type { Dropped } from './dropped.js'

function keptBy({ kinds }: Receipt): string {
  const counts = [
    [kinds.rules.kept, 'rule'],
    [kinds.pins.kept, 'pin'],
    [kinds.openRequests.kept, 'open request'],
    [kinds.todos.kept, 'todo'],
    [kinds.jobs.kept, 'running job'],
  ] as const
  const kept = counts.filter(([count]) => count > 0).map(([count, noun]) => plural(count, noun))
  return kept.length > 0 ? `, with ${kept.join(', ')}` : ''
}

export function replacedNotice(receipt: Receipt, milliseconds: number): string {
  const { tokensBefore: before, tokensAfter: after } = receipt
  const sizes = after < before ? `${figure(before)} tokens to` : 'a conversation that was already short to'
  const unit = after < before ? '' : ' tokens'
  return `Threadkeep compacted ${sizes} ${figure(after)}${unit} in ${figure(Math.ceil(milliseconds))} ms${keptBy(receipt)}.`
}

export const addedNotice = (receipt: Receipt): string =>
  `Threadkeep added a briefing of ${figure(receipt.tokensAfter)} tokens to the summary${keptBy(receipt)}.`

export function repairedNotice({ restored, leftOut }: Dropped): string {
  if (restored + leftOut === 0) return 'Threadkeep checked the summary: your words and the owed work are all in it.'
  const rest = leftOut > 0 ? ` There was no room for ${figure(leftOut)} more, which the agent can recall.` : ''
  return `Threadkeep added ${plural(restored, 'excerpt')} of your words and owed work to the summary.${rest}`
}

export const reasonOf = (error: unknown): string => oneLine(error instanceof Error ? error.message : String(error))

export const fallbackNotice = (error: unknown): string =>
  `Threadkeep did not compact, so the agent's own compaction runs. ${reasonOf(error)}`

export const uncheckedNotice = (error: unknown): string =>
  `Threadkeep added nothing to the agent's own summary. ${reasonOf(error)}`

export const signed = (message: string): string => `Threadkeep: ${message}`

export const flagNotice = ({ kind, text }: Flag): string => oneLine(`Threadkeep flag, ${kind}: ${text}`)

export const questionNotice = (question: string): string => oneLine(`Threadkeep asks: ${question}`)
