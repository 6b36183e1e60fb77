import { type Remark, requestPassages, type Statement } from '../../ledger/moment.js'
import type { Passage } from '../../speech/passages.js'
import { consentIn } from '../../speech/replies.js'
import { remembered } from '../../text/remembered.js'
import { contentWords } from '../../text/words.js'

/** Words that a request on any topic may have. */
const COMMON = contentWords(
  `add make use need want think know see look check try fix update change create remove delete get go keep take give tell
  show explain help write read run work continue start move put set open review implement address resolve thing stuff way
  one two first last next new old other same good great better right wrong sure maybe actually really still already like
  bit little something anything everything else only even well much many seem mean guess suppose file code issue problem
  commit push pr branch merge rebase pull request feedback comment yeah yep hmm hm hey hi hello alright thanks thank
  wait before after because while through via them those both instead possible currently please idea question
  conflict remote main exist fail failure ci lint action plan follow log bug look sound real`,
)
const LEANS_BACK = /^\W{0,3}(?:but|so|then|and|or|that|this|it|they|those|these|why|actually|wait|still|i meant?)\b/i
/** A pronoun with no noun after it, or an item's number, early in a request. */
const POINTS_BACK =
  /^(?:\S{1,40} ){0,7}(?:it|that|those|them|this(?= is\b|[,.?!]|$)|instead|still|again|also|already|rather|too)\b|^(?:for|on|re|about|do) #?\d|#\d\d?\b/i
const CHANGES_SUBJECT =
  /\b(?:unrelated|separately|(?:different|another|new|separate|other) (?:topic|question|thing|task|issue|subject)|by the way|btw|switching gears|moving on|side (?:note|question)|on another note)\b|另外|换个话题|換個話題|ところで/i
/** A slash command of more sentences than this is a stored procedure, and not about anything. */
const ROUTINE_LENGTH = 8
const FOLDERS = /(?<![^\s'"(`])(?:[^\s/\\(]{0,80}[/\\]){2,20}(?=[^\s/\\])/g

export const withoutFolders = (text: string): string => text.replace(FOLDERS, '')

/** The words that tell one topic from another. */
export function topicWords(text: string): Set<string> {
  const words = contentWords(withoutFolders(text).replace(/(?<=[a-z])(?=[A-Z])|[-_./]/g, ' '))
  for (const word of words) if (COMMON.has(word) || /^\d/.test(word)) words.delete(word)
  return words
}

export interface Topic {
  words: Set<string>
  /** It opens as an answer to what came before. */
  leansBack: boolean
  changesSubject: boolean
}

export const spoken = (request: Statement): Passage[] =>
  requestPassages(request)
    .filter(({ pasted }) => !pasted)
    .slice(0, 6)

export const topicOf = remembered((request: Statement): Topic => {
  const text = spoken(request)
    .map((passage) => passage.text)
    .join(' ')
  const isRoutine =
    request.channel === 'command' && (text.startsWith('/compact') || request.passages.length > ROUTINE_LENGTH)
  const answers = request.question !== undefined || consentIn(text.replace(/^ok(?:ay)?\W{1,3}/i, '')) !== undefined
  return {
    words: topicWords(text),
    leansBack: answers || isRoutine || LEANS_BACK.test(text) || POINTS_BACK.test(text.slice(0, 200)),
    changesSubject: CHANGES_SUBJECT.test(text.slice(0, 80)),
  }
})

export const wordsIn = remembered((reply: Remark): Set<string> => topicWords(reply.text.slice(0, 3000)))
