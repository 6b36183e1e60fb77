import type { Remark } from '../../ledger/moment.js'
import { asksLeave, closingQuestion } from '../../speech/replies.js'
import { remembered } from '../../text/remembered.js'
import { coverage } from '../../text/words.js'
import { topicOf, wordsIn } from './topic.js'
import type { Turn } from './turns.js'

/** Turns on one topic. It counts as a thread once it has grown. */
export interface Strand {
  turns: [Turn, ...Turn[]]
  words: Set<string>
  files: Set<string>
  steps: number
}

/** A request with fewer words of its own than this cannot open a topic. */
const LEAST_WORDS = 3
/** The share of a turn's words or files that a strand must have for the turn to stay in it, and to go back to it. */
const SHARE = { stays: 0.4, returns: 0.6, echoes: 0.6, files: 0.5 }
/** A request that takes its words from the last few replies follows up on them. */
const REPLIES_ECHOED = 3
const GROWN = { turns: 4, steps: 12 }
/** Only the strands last touched are looked at, so that the cost of a turn does not grow. */
const STRANDS_IN_REACH = 12

const ASKS_FOR_FACTS = /\bplease (?:provide|confirm|specify|share|paste)\b/i

const asksForFacts = remembered(({ text }: Remark) => {
  const question = closingQuestion(text)
  return question ? !asksLeave(question) && !/\b(?:else|next)\b/.test(question) : ASKS_FOR_FACTS.test(text.slice(-400))
})

const hasGrown = ({ turns, files, steps }: Strand): boolean =>
  turns.length >= GROWN.turns || (files.size > 0 && steps >= GROWN.steps) || topicOf(turns[0].request).changesSubject

function affinity(turn: Turn, strand: Strand): number {
  const byWords = coverage(topicOf(turn.request).words, strand.words)
  return turn.files.size === 0 ? byWords : (byWords + coverage(turn.files, strand.files)) / 2
}

function extend(strand: Strand, turn: Turn): void {
  if (strand.turns[0] !== turn) strand.turns.push(turn)
  strand.steps += turn.steps
  for (const word of topicOf(turn.request).words) strand.words.add(word)
  for (const file of turn.files) strand.files.add(file)
}

/** The strand that a turn belongs to, or none where it opens a topic. `recent` ends with the current one. */
function placeOf(turn: Turn, before: Turn, recent: Strand[]): Strand | undefined {
  const current = recent.at(-1) as Strand
  const { words, leansBack, changesSubject } = topicOf(turn.request)
  const own = Math.max(affinity(turn, current), coverage(words, current.words))
  // An aside that leads to changes in the files of the thread before it was about that thread.
  const host = hasGrown(current) ? undefined : recent.at(-2)
  if (host && !changesSubject && coverage(turn.files, host.files) >= SHARE.returns) return host
  // Words that break into a turn, or answer the agent, steer the work at hand.
  const steers = leansBack || turn.request.channel === 'queued' || !before.reply || asksForFacts(before.reply)
  if (!changesSubject && (steers || words.size < LEAST_WORDS || own >= SHARE.stays)) return current
  const earlier = recent.findLast((strand) => strand !== current && affinity(turn, strand) >= SHARE.returns)
  if (earlier || changesSubject) return earlier
  const heard = [
    current.words,
    ...current.turns.slice(-REPLIES_ECHOED).flatMap(({ reply }) => (reply ? wordsIn(reply) : [])),
  ]
  const echoed = [...words].filter((word) => heard.some((each) => each.has(word))).length / words.size
  return echoed >= SHARE.echoes || coverage(turn.files, current.files) >= SHARE.files ? current : undefined
}

/** Sorts turns into strands. Each is placed by what came before it, so a strand that has grown keeps its first turn. */
export function strandsOf(turns: readonly Turn[]): Strand[] {
  const strands: Strand[] = []
  let recent: Strand[] = []
  const foldBackAside = () => {
    const [host, aside] = recent.slice(-2)
    if (!host || !aside || hasGrown(aside)) return
    for (const turn of aside.turns) extend(host, turn)
    recent.pop()
    strands.pop()
  }
  for (const [index, turn] of turns.entries()) {
    const before = turns[index - 1]
    // A greeting or a first look around is no topic of its own: it leads up to what follows.
    const first = strands[0]
    const isOpening =
      first?.files.size === 0 && !hasGrown(first) && strands.length === 1 && !topicOf(turn.request).changesSubject
    let strand = isOpening ? first : before && placeOf(turn, before, recent)
    if (!strand || strand !== recent.at(-1)) {
      foldBackAside()
      if (!strand) {
        strand = { turns: [turn], words: new Set(), files: new Set(), steps: 0 }
        strands.push(strand)
      }
      recent = [...recent.filter((each) => each !== strand).slice(-STRANDS_IN_REACH), strand]
    }
    extend(strand, turn)
  }
  foldBackAside()
  return strands
}
