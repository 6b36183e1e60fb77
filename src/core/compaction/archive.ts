import type { Standing } from '../ledger/dialogue.js'
import type { Fold } from '../ledger/fold.js'
import type { LedgerItem } from '../ledger/ledger.js'
import { requestText, type Statement } from '../ledger/moment.js'
import type { Archived } from '../ledger/read-back.js'
import type { Rule } from '../ledger/rules.js'
import { isSureRule } from '../speech/classify.js'
import { textTokens } from '../tokens/text-tokens.js'

/** Rules and open requests that a briefing only counts. They stay in the ledger as they are. */
export interface Archive {
  rules: Rule[]
  requests: Statement[]
}

interface Candidate {
  rule?: Rule
  request?: Statement
  ref: number
  text: string
  /** The lower goes first. */
  rank: number
}

/** About what an excerpt's reference and label take. */
const HEAD_TOKENS = 5

function rankOf({ statement, refs, passage }: Rule): number {
  if (statement.byHand) return 3
  if (refs.length > 1) return 2
  return Number(isSureRule(passage.text, passage.reading))
}

/** The least certain and oldest that free so many tokens. Pins, and the last request with its rules, never go. */
export function chooseArchive({ rules }: Fold, { open }: Standing, tokens: number): Archive {
  const candidates: Candidate[] = [
    ...open.slice(0, -1).map((request) => ({ request, ref: request.ref, text: requestText(request), rank: 0 })),
    ...rules.all
      .filter(({ state, statement }) => state === 'active' && statement !== open.at(-1))
      .map((rule) => ({ rule, ref: rule.statement.ref, text: rule.passage.text, rank: rankOf(rule) })),
  ]
  const archive: Archive = { rules: [], requests: [] }
  let freed = 0
  for (const { rule, request, text } of candidates.sort((a, b) => a.rank - b.rank || a.ref - b.ref)) {
    if (freed >= tokens) break
    if (rule) archive.rules.push(rule)
    if (request) archive.requests.push(request)
    freed += textTokens(text) + HEAD_TOKENS
  }
  return archive
}

export function countOf({ rules, requests }: Archive): Archived {
  const refs = new Set([...rules.map(({ statement }) => statement), ...requests].map(({ ref }) => ref))
  return { rules: rules.length, requests: requests.length, refs: [...refs].sort((a, b) => a - b) }
}

/** The items that the output must still hold. */
export function withoutArchived(items: readonly LedgerItem[], { rules, requests }: Archive): LedgerItem[] {
  const texts = new Set(rules.map(({ passage }) => passage.text))
  const refs = new Set(requests.map(({ ref }) => ref))
  return items.filter(({ kind, state, text, refs: [ref = 0] }) =>
    kind === 'rule' ? state !== 'active' || !texts.has(text) : kind !== 'request' || !refs.has(ref),
  )
}
