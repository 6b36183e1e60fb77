import type { Fold } from '../ledger/fold.js'
import type { Passage } from '../speech/passages.js'
import { figure, plural } from '../text/clip.js'
import { remembered } from '../text/remembered.js'
import { isQuestion } from '../text/sentences.js'
import { textTokens } from '../tokens/text-tokens.js'
import type { Confidence } from './signal-types.js'
import { quoted } from './trust/talk.js'

interface Words {
  passage: Passage
  ref: number
}

export const ESCALATES_BELOW = 0.6
/** The share of a briefing that the human's words can count on. */
const ROOM = 0.5
/** A sentence that is at least this likely to be a rule, and is not protected as one, is unsure. */
const MAY_BE_RULE = 0.1
const WEIGHTS = { unsure: 0.2, shed: 0.15, lost: 0.65 }

const tokensOf = remembered(({ text }: Passage) => textTokens(text))
const sizeOf = (words: readonly Words[]) => words.reduce((sum, { passage }) => sum + tokensOf(passage), 0)
const share = (part: number, whole: number) => (whole > 0 ? Math.max(0, part) / whole : 0)

/** How safely the human's words would come through a compaction to `budget`. An estimate: it renders no briefing. */
export function confidenceOf({ dialogue, rules, pins, steering }: Fold, budget: number): Confidence {
  const active = rules.all.filter(({ state }) => state === 'active')
  const kept = active.map(({ passage, statement }): Words => ({ passage, ref: statement.ref }))
  const pinned = new Set(pins.map(({ ref }) => ref))
  const seen = new Set(rules.all.map(({ passage }) => passage.text))
  const unsure: Words[] = []
  let others = 0
  for (const moment of dialogue.moments) {
    if (moment.kind !== 'statement' || pinned.has(moment.ref)) continue
    for (const passage of moment.passages) {
      const { text, reading } = passage
      if (reading.pasted > 0.5 || seen.size === seen.add(text).size) continue
      if (reading.rule < MAY_BE_RULE || isQuestion(text)) others += tokensOf(passage)
      else if (!steering.isDropped(text)) unsure.push({ passage, ref: moment.ref })
    }
  }

  const [ruleTokens, unsureTokens] = [sizeOf(kept), sizeOf(unsure)]
  const all = ruleTokens + unsureTokens + others
  const room = Math.max(budget * ROOM, Math.min(ruleTokens, budget))
  const overflow = ruleTokens + unsureTokens - room
  const doubt =
    WEIGHTS.unsure * share(unsureTokens, all) +
    WEIGHTS.shed * share(all - room, all) +
    WEIGHTS.lost * share(overflow, ruleTokens + unsureTokens)
  const score = Math.round((1 - doubt) * 100) / 100
  if (score >= ESCALATES_BELOW) return { score, refs: [] }

  const [oldestRule] = kept
  if (oldestRule && (ruleTokens > budget || unsure.length === 0)) {
    const question = `Your rules alone take more than ${figure(budget)} tokens. Does ${quoted(oldestRule.passage.text)} still hold?`
    return { score, question, refs: [oldestRule.ref] }
  }
  // The oldest go first.
  let left = overflow
  const shed = unsure.filter(({ passage }) => {
    left -= tokensOf(passage)
    return left + tokensOf(passage) > 0
  })
  const { passage, ref } = shed.reduce((best, each) =>
    each.passage.reading.rule > best.passage.reading.rule ? each : best,
  )
  const question = `${plural(shed.length, 'sentence')} of yours that may be rules would not fit in ${figure(budget)} tokens. Should ${quoted(passage.text)} be kept as a rule?`
  return { score, question, refs: [ref] }
}
