import type { Remark } from '../../ledger/moment.js'
import { remembered } from '../../text/remembered.js'
import { coverage } from '../../text/words.js'
import { topicOf, topicWords } from './topic.js'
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
const SHARE = { stays: 0.4, returns: 0.6, echoes: 0.7 }
const GROWN = { turns: 4, steps: 12 }
/** Only the strands last touched are looked at, so that the cost of a turn does not grow. */
const STRANDS_IN_REACH = 12

const wordsIn = remembered((reply: Remark) => topicWords(reply.text.slice(0, 3000)))

export const hasGrown = ({ turns, files, steps }: Strand): boolean =>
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
  const own = affinity(turn, current)
  if (!changesSubject) {
    if (leansBack || turn.request.channel === 'queued' || words.size < LEAST_WORDS || own >= SHARE.stays) return current
  }
  const earlier = recent.findLast((strand) => strand !== current && affinity(turn, strand) >= SHARE.returns)
  if (earlier || changesSubject) return earlier
  const echoesReply = before.reply && coverage(words, wordsIn(before.reply)) >= SHARE.echoes
  return echoesReply ? current : undefined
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
    // A greeting or a stray command is no topic: the conversation starts with what follows it.
    const isOpening = strands.length === 1 && (strands[0]?.words.size ?? 0) < 2 && !hasGrown(strands[0] as Strand)
    let strand = isOpening ? strands[0] : before && placeOf(turn, before, recent)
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
