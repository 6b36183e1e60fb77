import { overturnedTurns } from '../briefing/overturned.js'
import { sceneOf } from '../briefing/scene.js'
import { type Turn, turnsOf } from '../signals/threads/turns.js'
import { GAP } from '../text/clip.js'
import { excerpt } from '../text/excerpt.js'
import { remembered } from '../text/remembered.js'
import { contentWords, coverage } from '../text/words.js'
import { agentFindings } from './findings/agent-findings.js'
import { FINDING_LENGTH, type Finding } from './findings/finding.js'
import { humanFindings, objects } from './findings/human-findings.js'
import { pathsNotTaken } from './findings/paths-not-taken.js'
import type { Fold } from './fold.js'
import { requestText } from './moment.js'

export type { Finding }
export type FindingItem = Finding & { id: string }

const INSIGHTS_PER_REPLY = 3
/** A finding repeats one of the last few of its kind where they share this much of its words. */
const REPEAT = { reach: 6, share: 0.7 }

/** Insights, formulas, corrections, decisions and paths not taken, in order of time. */
export const findingsOf = (fold: Fold): Finding[] => findingItems(fold).map(({ id: _, ...finding }) => finding)

/** The same with ids. A pick or a stopped call has the id that it has in the ledger. */
export function findingItems(fold: Fold, turns: readonly Turn[] = turnsOf(fold)): FindingItem[] {
  const scene = sceneOf(fold, fold.dialogue.standing(), {
    tailStart: Infinity,
    unseenFrom: Infinity,
    hasTail: false,
    budget: 0,
  })
  const overturned = overturnedTurns(scene)
  const corrections = fold.steering.corrections.map(
    ({ text, ref }): Finding => ({
      kind: 'correction',
      text: excerpt(text, FINDING_LENGTH),
      origin: 'human',
      refs: [ref],
    }),
  )
  const found = turns.flatMap((turn, index) => {
    const next = turns[index + 1]?.request
    const doubted = next !== undefined && objects(next)
    return [
      ...[turn.request, ...turn.moments].flatMap((moment) =>
        moment.kind === 'statement' ? humanFindings(moment) : [],
      ),
      ...pathsNotTaken(turn, turns[index - 1], fold.work.folder),
      ...concludedIn(turn).filter(
        ({ kind, refs: [ref = 0] }) => !overturned.has(scene.turnsAgo(ref)) && !(doubted && kind === 'insight'),
      ),
    ]
  })
  const all = [...corrections, ...found].sort((a, b) => (a.refs[0] ?? 0) - (b.refs[0] ?? 0))
  return steered(fold, withIds(withoutRepeats(all)))
}

/** Of the causes that the agent named on its way, only the last stands, and only where its reply names none. */
function concludedIn({ moments, reply }: Turn): Finding[] {
  const findings = moments.flatMap((moment) => (moment.kind === 'remark' ? agentFindings(moment) : []))
  const insights = findings.filter(({ kind }) => kind === 'insight')
  const replied = insights.filter(({ refs }) => refs[0] === reply?.ref).slice(0, INSIGHTS_PER_REPLY)
  const standing = replied.length > 0 ? replied : insights.slice(-1)
  return findings.filter((finding) => finding.kind !== 'insight' || standing.includes(finding))
}

const wordsOf = remembered(({ text }: Finding) => contentWords(text))

function withoutRepeats(findings: Finding[]): Finding[] {
  const earlier = new Map<string, Finding[]>()
  return findings.filter((finding) => {
    const recent = earlier.get(finding.kind) ?? []
    // The human's "yes" and "no" to one question differ in no content word.
    const repeats = (other: Finding) =>
      finding.origin === 'agent'
        ? coverage(wordsOf(finding), wordsOf(other)) >= REPEAT.share &&
          (finding.kind !== 'formula' || finding.text === other.text)
        : other.refs[0] === finding.refs[0] && other.text.startsWith(finding.text)
    if (recent.some(repeats)) return false
    earlier.set(finding.kind, [...recent.slice(1 - REPEAT.reach), finding])
    return true
  })
}

function withIds(findings: Finding[]): FindingItem[] {
  const counts = new Map<string, number>()
  return findings.map((finding) => {
    const base = `${finding.kind}-${finding.refs[0]}`
    const count = (counts.get(base) ?? 0) + 1
    counts.set(base, count)
    return { id: count === 1 ? base : `${base}.${count}`, ...finding }
  })
}

/** Runs after the ids are given, so that dropping one finding renames no other. */
function steered({ steering, dialogue }: Fold, items: FindingItem[]): FindingItem[] {
  // The ledger words a pick differently, and a control names it by those words.
  const inLedger = new Map<string, string>()
  for (const moment of dialogue.moments)
    if (moment.kind === 'statement' && moment.decides)
      inLedger.set(`decision-${moment.ref}`, [moment.question ?? [], requestText(moment)].flat().join(GAP))
  const byHand = new Set(
    steering.corrections.flatMap(({ text, byHand }) => (byHand ? excerpt(text, FINDING_LENGTH) : [])),
  )
  return items.flatMap((item) => {
    const wordings = [item.text, inLedger.get(item.id) ?? item.text]
    const text = wordings.map((each) => steering.reworded(each)).find(Boolean)
    if (text) return { ...item, text: excerpt(text, FINDING_LENGTH), origin: 'human' }
    // A rewording may well hold the words that it replaced.
    return !byHand.has(item.text) && wordings.some((each) => steering.isDropped(each)) ? [] : item
  })
}
