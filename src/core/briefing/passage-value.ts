import { lengthOf, type Statement } from '../ledger/moment.js'
import type { Passage } from '../speech/passages.js'
import { VALUE } from './draft.js'
import type { Scene } from './scene.js'

/** The human's words fit easily up to this many characters for each token of the budget. */
const CHARACTERS_PER_TOKEN = 2
/** A message of more passages than this is mostly pasted, whatever its lines look like. */
const LONG_MESSAGE = 16
/** Of an old paste, this many lines say what it was. */
const OLD_PASTE_LINES = 4
const LIVE_PASTE_LINES = 12

/** What each of the human's passages is worth where the contract does not protect it. */
export function passageValues(scene: Scene): (statement: Statement, isLive: boolean) => number[] {
  const statements = scene.moments.filter((moment) => moment.kind === 'statement')
  const typed = statements.reduce(
    (length, { passages }) => length + lengthOf(passages.filter(({ pasted }) => !pasted)),
    0,
  )
  // 1 where all the human's words fit with room to spare; towards 0, old ones must make way.
  const roominess = Math.min(1, (scene.budget * CHARACTERS_PER_TOKEN) / (typed + 1))
  // People make small talk in chats. What sounds like it to an agent is mostly a verdict on its work.
  const talkPenalty = scene.hasTools ? 0.15 : 0.55

  return (statement, isLive) => {
    const { passages } = statement
    const recency = scene.recency(statement.ref)
    const freshness = roominess + (1 - roominess) * (0.4 + 0.6 * recency)
    const mostPasted = (isLive ? LIVE_PASTE_LINES : OLD_PASTE_LINES) * Math.max(1, scene.budget / 8000)
    let pastedSoFar = 0
    return passages.map((passage, index) => {
      const { text, reading } = passage
      if (passage.pasted || (passages.length > LONG_MESSAGE && looksPasted(passage))) {
        if (++pastedSoFar > mostPasted) return 0
        return (
          ((isLive ? VALUE.high : 4 + 12 * recency) * Math.min(1, Math.sqrt(200 / text.length))) /
          Math.sqrt(pastedSoFar)
        )
      }
      const before = passages[index - 1]
      // The items under "Three rules:" are as likely to be rules as that line is.
      const standing = Math.max(reading.rule, before?.text.endsWith(':') ? before.reading.rule : 0)
      const substance = 1 - talkPenalty * reading.talk - 0.4 * reading.question - 0.6 * reading.pasted
      const bulk = passages.length - pastedSoFar > 2 * LONG_MESSAGE ? 0.6 : 1
      const brevity = Math.min(1.2, (80 / text.length) ** 0.2)
      let value = (28 * substance * freshness + 60 * standing + 6 * recency) * bulk * brevity
      if (statement === statements[0]) value += (VALUE.useful * (1 - reading.talk)) / (1 + index / 6)
      if (statement.channel === 'feedback') value += 10
      if (statement.decides) value = Math.max(value, 22 + 30 * recency)
      return isLive ? value + (VALUE.high * (1 - reading.pasted)) / (1 + index / 20) : value
    })
  }
}

/** Output that no layout gives away: it is not made of sentences. */
const looksPasted = ({ text, reading }: Passage): boolean =>
  reading.rule + reading.request + reading.question < 0.9 &&
  (reading.pasted > 0.4 || !/(?:\p{L}[\p{Ll}']*,? ){4}|[\u3040-\u9fff\uac00-\ud7af]{4}/u.test(text))
