import type { Fold } from '../core/ledger/fold.js'
import type { Statement } from '../core/ledger/moment.js'
import { typedWords } from '../core/ledger/requests.js'
import { remembered } from '../core/text/remembered.js'

const SHARES = { blastRadius: 0.25, fundamentality: 0.25, tension: 0.2, errorLikelihood: 0.15, irreversibility: 0.15 }

/** Each from 0 to 1. */
export type Factors = Record<keyof typeof SHARES, number>

export interface ProblemWeight {
  weight: number
  factors: Factors
}

/** Up to this weight a conversation runs solo, on extraction alone. */
export const SOLO_UP_TO = 0.3

/** In the order of `SHARES`. */
type Levels = readonly [number, number, number, number, number]

const SLIGHT: Levels = [0.05, 0, 0, 0.1, 0.1]
const ORDINARY: Levels = [0.15, 0.15, 0.1, 0.2, 0.1]
const COSMETIC =
  /\b(?:typos?|misspel\w+|spelling|whitespace|indentation|punctuation|tippfehler|errata|coquille)\b|錯字|错别字|誤字|опечатк/i
/** What a request is about, and how such work usually scores. */
const SUBJECTS: [RegExp, Levels][] = [
  [
    /\b(?:archite[ck]t\w*|arquite[ct]+ura|re-?design|rewrite (?:\w+ ){0,3}(?:in|from scratch)|monolith|micro-?services?|event[- ]sourc\w+|data model|tech stack|system design)\b|架构|架構|アーキテクチャ|아키텍처|архитектур/i,
    [0.9, 0.9, 0.7, 0.7, 0.75],
  ],
  [
    /\b(?:migrat\w+|migraci[oó]n|schema|production|(?:drop|delete|wipe|truncate) (?:\w+ ){0,2}(?:tables?|database|data|accounts?|bucket)|force[- ]push)\b|迁移|遷移|移行|миграци/i,
    [0.6, 0.4, 0.2, 0.5, 0.8],
  ],
  [
    /\b(?:security|auth(?:entication|ori[sz]ation|[nz])?|oauth|encrypt\w*|permissions|payments?|billing|vulnerab\w+)\b|安全|認証|безопасност/i,
    [0.6, 0.5, 0.2, 0.6, 0.5],
  ],
  [
    /\b(?:apis?|endpoints?|protocol|public interface|breaking change|backwards?[- ]compat\w+|schnittstelle)\b|接口|介面/i,
    [0.6, 0.45, 0.3, 0.35, 0.4],
  ],
  [
    /\b(?:race condition|deadlock|concurren\w+|flaky|intermittent\w*|memory leak|corrupt\w+|root cause|data loss)\b|死锁|竞态|デッドロック/i,
    [0.35, 0.3, 0.4, 0.8, 0.15],
  ],
  [
    /\b(?:refactor\w*|across the|whole (?:codebase|repo\w*|project))\b|重构|重構|リファクタ|рефактор/i,
    [0.55, 0.4, 0.15, 0.4, 0.2],
  ],
  [
    /\b(?:contract|lawsuit|mortgage|diagnosis|medication|surgery|invest(?:ment|ing)?|resign\w*|visa|strategy|thesis)\b/i,
    [0.4, 0.6, 0.3, 0.4, 0.6],
  ],
  [
    /\b(?:trade-?offs?|pros and cons|versus|vs|should we|not sure|disagree|torn between)\b/i,
    [0.15, 0.25, 0.6, 0.3, 0.1],
  ],
]
const READ_LENGTH = 4000

const highest = (all: readonly Levels[]) =>
  all.reduce((most, levels) => most.map((level, at) => Math.max(level, levels[at] ?? 0)) as unknown as Levels, SLIGHT)

const levelsOf = remembered((statement: Statement): Levels => {
  const words = typedWords(statement).slice(0, READ_LENGTH)
  // A typo in the API's docs is still a typo.
  if (words.length < 160 && COSMETIC.test(words)) return SLIGHT
  const subjects = SUBJECTS.flatMap(([pattern, levels]) => (pattern.test(words) ? [levels] : []))
  return highest([...subjects, ...(statement.passages.some(({ reading }) => reading.talk < 0.5) ? [ORDINARY] : [])])
})

/** Rises from 0 towards 1, and is a half at `half`. */
const saturating = (count: number, half: number) => count / (count + half)

/** What the work itself shows, in any language. */
function levelsShown({ dialogue, work, rules, steering }: Fold): Levels {
  const steps = dialogue.moments.filter((moment) => moment.kind === 'step')
  const ending = (outcome: string) => steps.filter((step) => step.outcome === outcome).length
  const decisions = dialogue.moments.filter((moment) => moment.kind === 'statement' && moment.decides).length
  const ended = rules.all.filter(({ state }) => state !== 'active').length
  const published = work.facts.list('PR').length + work.facts.list('Commit').length / 2
  return [
    saturating(Math.max(0, work.files.size - 1), 6),
    saturating(rules.all.length + decisions + (work.facts.get('Plan') ? 4 : 0), 5),
    saturating(ending('rejected') + steering.corrections.length + ended + decisions / 2, 3),
    saturating(ending('failed'), 5),
    saturating(published, 3),
  ]
}

/** How much is at stake in a conversation so far, estimated without a model. */
export function problemWeight(fold: Fold): ProblemWeight {
  const said = fold.dialogue.moments.flatMap((moment) => (moment.kind === 'statement' ? [levelsOf(moment)] : []))
  const levels = highest([...said, levelsShown(fold)])
  const rounded = (value: number) => Math.round(value * 100) / 100
  const shares = Object.entries(SHARES)
  return {
    weight: rounded(shares.reduce((sum, [, share], at) => sum + share * (levels[at] ?? 0), 0)),
    factors: Object.fromEntries(shares.map(([name], at) => [name, rounded(levels[at] ?? 0)])) as Factors,
  }
}
