import type { Fold } from '../../ledger/fold.js'
import type { Moment, Remark, Statement } from '../../ledger/moment.js'
import { redact } from '../../secrets/redact.js'
import { breaksOff } from '../../speech/narration.js'
import type { Passage } from '../../speech/passages.js'
import { oneLine, splitLines } from '../../text/clip.js'
import { excerpt } from '../../text/excerpt.js'
import { remembered } from '../../text/remembered.js'
import { splitSentences } from '../../text/sentences.js'

const LONGEST = { remark: 12_000, sentence: 400, message: 25 }

export const quoted = (text: string): string => `“${excerpt(text, 140)}”`

/** The agent's own sentences, without code blocks and quotations. */
export const sentencesOf = remembered(({ text }: Remark): string[] =>
  redact(text.slice(0, LONGEST.remark))
    .split('```')
    .filter((_, index) => index % 2 === 0)
    .flatMap(splitLines)
    .map((line) => oneLine(line.replaceAll('**', '').replaceAll('’', "'")))
    .filter((line) => !line.startsWith('>'))
    .flatMap(splitSentences)
    .filter(({ length }) => length <= LONGEST.sentence),
)

/** What the human typed. A message of many sentences is mostly a document, whose orders need not be theirs. */
export const ownPassages = remembered(({ passages }: Statement): Passage[] => {
  const typed = passages.filter(({ pasted }) => !pasted)
  return typed.length > LONGEST.message ? [] : typed
})

const GOES_ON =
  /\b(?:let me(?! know)|let's|^(?:now|next),? (?:for|to|add|update|run|fix|check|verify)|I(?:'ll| will| need to| plan to)|^Will|^(?:my |the )?plan\b|I(?:'m| am) (?:\w+ )?(?:\w+ing|about to)\b|next,? I|ready to (?:commit|push)|still running)/i

const readsAsFinal = remembered(
  (remark: Remark) => !breaksOff(remark.text) && !sentencesOf(remark).some((sentence) => GOES_ON.test(sentence)),
)

/**
 * A test for the remark that closes a turn. The log's last one may yet be followed by calls. It counts only where it
 * reads as final, no job or todo is under way, and the agent has not just gone on after a remark that read so.
 */
export function closesTurn({ dialogue, work }: Fold): (moment: Moment) => moment is Remark {
  const { reply } = dialogue.standing()
  const turn = dialogue.moments.slice(dialogue.moments.findLastIndex(({ kind }) => kind === 'statement') + 1)
  const isFinal =
    reply !== undefined &&
    turn.every((moment) => moment.kind !== 'remark' || readsAsFinal(moment) === (moment === reply)) &&
    ![...work.facts.list('Job'), ...work.facts.list('Todo')].some(
      ({ state, ref }) => (state === 'running' || state === 'in progress') && ref >= (turn[0]?.ref ?? 0),
    )
  return (moment): moment is Remark =>
    moment.kind === 'remark' && (moment.role === 'reply' || (moment === reply && isFinal))
}

/** How many of the human's messages came after an entry. */
export function turnsSince({ dialogue: { moments } }: Fold): (ref: number) => number {
  const starts = moments.flatMap(({ kind, ref }) => (kind === 'statement' ? ref : []))
  return (ref) => {
    let [low, high] = [0, starts.length]
    while (low < high) {
      const middle = (low + high) >> 1
      if ((starts[middle] as number) > ref) high = middle
      else low = middle + 1
    }
    return starts.length - low
  }
}
