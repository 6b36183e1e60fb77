import type { Statement } from '../../ledger/moment.js'
import { excerpt } from '../../text/excerpt.js'
import { remembered } from '../../text/remembered.js'
import { spoken, topicOf, topicWords, withoutFolders, wordsIn } from './topic.js'
import type { Turn } from './turns.js'

const MARKER = /^(?:[-*#]{1,3} ?|\d{1,2}[.)] |(?:q|question): )/i
const LINK = /\[([^[\]]{1,80})\]\([^()\s]{1,300}\)/g
const FILLER =
  /^(?:(?:ok(?:ay)?|alright|yeah|yes|no|hm+|um+|oh|ah|so+|and|but|also|now|then|next|well|great|thanks|hey|hi|hello|please|btw|by the way|unrelated|separately|i (?:think|guess|figure|believe|feel like)|let'?s|(?:can|could|would) (?:you|we)|i(?:'d| would) like (?:you )?to|i (?:want|need) you to|we (?:need to|should))[,.!:;]? ){1,6}/i
const NAME_LENGTH = 64
/** A name is taken from this many turns, and stays the same after them. */
const NAMING_TURNS = 4
/** How much the first request is favoured, and one that leans on its context or has a lone topic word is not. */
const FACTOR = { first: 3, leaning: 0.4, vague: 0.3 }

/** "fast/slow/offline" may be a list and no path, and is short enough to keep. */
const withoutPaths = (text: string) =>
  text.replace(/\S+/g, (word) => (/^[a-z]{1,8}(?:\/[a-z]{1,8}){2}$/.test(word) ? word : withoutFolders(word)))

const candidatesIn = remembered((request: Statement) =>
  spoken(request).map(({ text, reading }, index) => {
    const name = excerpt(
      withoutPaths(text.replace(LINK, '$1').replace(MARKER, '').replace(FILLER, '')).replace(/[.!:。]{1,3}$/, ''),
      NAME_LENGTH,
    )
    const asks = 1 + reading.request - 0.5 * (reading.talk + reading.pasted)
    const words = topicWords(name)
    return { name, words, worth: (asks * (words.size < 2 ? FACTOR.vague : 1)) / (1 + index / 2) }
  }),
)

/** The human's sentence whose words come up most in the first turns of a thread. */
export function nameOf(turns: readonly Turn[]): string {
  const opening = turns.slice(0, NAMING_TURNS)
  const texts = opening.flatMap(({ request, reply }) => [topicOf(request).words, ...(reply ? [wordsIn(reply)] : [])])
  // A slash command with hardly any arguments says little of what follows it.
  const first = opening.findIndex(({ request }) => request.channel !== 'command' || topicOf(request).words.size > 3)
  let best = { name: excerpt(opening[0]?.request.passages[0]?.text ?? 'an attachment', NAME_LENGTH), score: 0 }
  for (const [index, { request }] of opening.entries()) {
    const factor = index === first ? FACTOR.first : topicOf(request).leansBack ? FACTOR.leaning : 1
    for (const { name, words, worth } of candidatesIn(request)) {
      const mentions = [...words].reduce((sum, word) => sum + texts.filter((text) => text.has(word)).length, 0)
      const score = (factor * worth * mentions) / Math.sqrt(words.size + 2)
      if (score > best.score) best = { name, score }
    }
  }
  return best.name
}
