import { requestPassages, type Statement } from '../../ledger/moment.js'
import { consentIn } from '../../speech/replies.js'
import { excerpt } from '../../text/excerpt.js'
import { remembered } from '../../text/remembered.js'
import { contentWords } from '../../text/words.js'

/** Words that a request on any topic may have. */
const COMMON = contentWords(
  `add make use need want think know see look check try fix update change create remove delete get go keep take give tell
  show explain help write read run work continue start move put set open review implement address resolve thing stuff way
  one two first last next new old other same good great better right wrong sure maybe actually really still already like
  bit little something anything everything else only even well much many seem mean guess suppose file code issue problem
  commit push pr branch merge rebase pull request feedback comment yeah yep hmm hm hey hi hello alright thanks thank
  wait before after because while through via them those both instead possible currently please idea question`,
)
const LEANS_BACK = /^\W{0,3}(?:but|so|then|and|or|that|this|it|they|those|these|why|actually|wait|still|i meant?)\b/i
const CHANGES_SUBJECT =
  /\b(?:unrelated|separately|(?:different|another|new|separate|other) (?:topic|question|thing|task|issue|subject)|by the way|btw|switching gears|moving on|side (?:note|question)|on another note)\b|另外|换个话题|換個話題|ところで/i
const FILLER =
  /^(?:(?:ok(?:ay)?|alright|yeah|yes|no|hm+|oh|ah|so|and|also|now|then|next|well|great|thanks|hey|hi|hello|please|btw|by the way|unrelated|i think|i guess|let'?s|(?:can|could|would) (?:you|we)|i(?:'d| would) like (?:you )?to|i (?:want|need) (?:you )?to|we (?:need to|should)|help me)[,.!:;]? ){1,6}/i
const FOLDERS = /(?<![^\s'"(`])(?:[^\s/\\]{0,80}[/\\]){2,20}(?=[^\s/\\])/g
const NAME_LENGTH = 64

/** The words that tell one topic from another. */
export function topicWords(text: string): Set<string> {
  const words = contentWords(text.replace(FOLDERS, '').replace(/(?<=[a-z])(?=[A-Z])|[-_./]/g, ' '))
  for (const word of words) if (COMMON.has(word) || /^\d/.test(word)) words.delete(word)
  return words
}

export interface Topic {
  words: Set<string>
  /** It opens as an answer to what came before. */
  leansBack: boolean
  changesSubject: boolean
}

const spoken = (request: Statement) =>
  requestPassages(request)
    .filter(({ pasted }) => !pasted)
    .slice(0, 6)

export const topicOf = remembered((request: Statement): Topic => {
  const text = spoken(request)
    .map((passage) => passage.text)
    .join(' ')
  const answers = request.question !== undefined || consentIn(text.replace(/^ok(?:ay)?\W{1,3}/i, '')) !== undefined
  return {
    words: topicWords(text),
    leansBack: answers || LEANS_BACK.test(text),
    changesSubject: CHANGES_SUBJECT.test(text.slice(0, 80)),
  }
})

/** A few of the human's own words for what a request is about. */
export const nameOf = remembered((request: Statement): string => {
  const passages = spoken(request)
  const telling = passages.filter(({ text }) => topicWords(text).size >= 2)
  const asking = telling.slice(0, 3).find(({ reading }) => reading.talk + reading.pasted < 0.7)
  const text = (asking ?? telling[0] ?? passages[0] ?? request.passages[0])?.text ?? 'an attachment'
  return excerpt(
    text
      .replace(FILLER, '')
      .replace(FOLDERS, '')
      .replace(/[.!:。]$/, ''),
    NAME_LENGTH,
  )
})
