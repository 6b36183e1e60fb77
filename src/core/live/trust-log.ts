import { bullets, type Clock, page, plain, references, section, utcClock } from './markdown.js'
import type { LiveState } from './state-types.js'

type Trust = LiveState['trust']

export const trustLevel = ({ distrust }: Trust): string => `**Trust_F:** ${distrust.toFixed(2)} (0 is no distrust)`

export function trustLine(error: Trust['errors'][number], clock: Clock, length?: number): string {
  const { severity, status, kind, text, refs, time, resolvedAt } = error
  const standing = resolvedAt === undefined ? status : `${status} at entry ${resolvedAt}`
  return `**${severity}, ${standing}** · ${time ? `${clock(time)} · ` : ''}${kind}: ${plain(text, length)}${references(refs)}`
}

/** TRUST-ERROR-LOG.md: every trust error of a conversation, newest first. */
export function renderTrustLog({ id, trust }: LiveState, clock: Clock = utcClock): string {
  const listed = (status: string) =>
    bullets(trust.errors.filter((error) => error.status === status).reverse(), Infinity, (error) =>
      trustLine(error, clock),
    )
  return page([
    `# Trust Error Log: ${plain(id)}`,
    trustLevel(trust),
    ...(trust.errors.length === 0 ? ['No trust errors seen.'] : []),
    ...section('Open', listed('open')),
    ...section('Put right', listed('put right')),
  ])
}
