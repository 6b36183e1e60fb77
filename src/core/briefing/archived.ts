import { archivedInWords } from '../compaction/receipt-words.js'
import { type Draft, VALUE } from './draft.js'
import type { Scene } from './scene.js'

const REFS_SHOWN = 12

/** Counts what was archived, now and in a briefing that was read back. */
export function draftArchived(draft: Draft, { archived, fold }: Scene): void {
  const earlier = fold.archivedEarlier
  const rules = (earlier?.rules ?? 0) + archived.rules
  const requests = (earlier?.requests ?? 0) + archived.requests
  const systemMessages = (earlier?.systemMessages ?? 0) + archived.systemMessages
  if (rules + requests + systemMessages === 0) return
  const refs = [...(earlier?.refs ?? []), ...archived.refs].sort((a, b) => a - b)
  const state = archivedInWords({ rules, requests, systemMessages })
  const block = draft.block({ section: 'rules', ref: refs[0] ?? 0, label: 'Archived', state })
  const latest = refs.slice(-REFS_SHOWN).join(', ')
  const text = `These did not fit, and still hold. Where in doubt, recall them or ask the user.${latest && ` The latest: ${latest}`}`
  draft.offer([draft.segment(block, text)], VALUE.required)
}
