import type { HumanEntry } from '../conversation/entry.js'
import { redact } from '../secrets/redact.js'
import { PLACEHOLDER } from '../secrets/span.js'
import { assertJudgeable } from '../speech/limit.js'
import { passagesOf } from '../speech/passages.js'
import { consentIn, pointedAt } from '../speech/replies.js'
import { excerpt } from '../text/excerpt.js'
import type { Remark, Statement } from './moment.js'

/** Slash commands that work the host, and ask nothing of the agent. */
const HOST_COMMAND =
  /^\/(?:add-dir|agents|clear|color|(?:threadkeep:)?compact-now|config|context|copy|cost|doctor|effort|exit|export|fast|help|hooks|ide|login|logout|mcp|memory|model|permissions|plugins?|quit|release-notes|reload-plugins|remote-control|rename|resume|rewind|sandbox|skills|stats|status|statusline|tasks|theme|todos|usage|vim)$/
const PINS =
  /\b(?:(?:don'?t|do not|never) (?:compress|compact|summari[sz]e) (?:this|that|the following)|pin (?:this|that))\s?(?:[:.,!]|$)|\b(?:keep|remember|preserve) (?:this|that|the following) (?:\w+ )?(?:verbatim|word for word)/i
/** A message no longer than this has nothing in it to pin, and points at the reply before it. */
const BARE_PIN = 48

export interface Pin {
  text: string
  ref: number
  message: number
  origin: 'human' | 'agent' | 'tool'
}

export const worksTheHost = ({ command, text }: HumanEntry): boolean =>
  command !== undefined && (HOST_COMMAND.test(command) || (command === '/compact' && text === ''))

export const spokenText = ({ command, text }: HumanEntry): string => (command ? `${command} ${text}` : text)

const ASKS_FOR_SECRET =
  /\b(?:what(?:'s| is)|enter|provide|paste|send|share|give|tell)\b.{0,60}\b(?:password|passphrase|api key|token|secret|pin)\b[^.]{0,40}$/i

/** One word in reply to a request for a password is that password. */
const givesSecret = (text: string, question = '') =>
  /^\s*\S{4,}\s*$/.test(text.slice(0, 400)) && ASKS_FOR_SECRET.test(question) && !consentIn(text)

/** `reply` is the agent's reply just before the entry, if there is one. */
export function statementOf(entry: HumanEntry, ref: number, reply?: Remark): Statement {
  assertJudgeable(entry.text, `The user's message at entry ${ref}`)
  const pointed = reply && pointedAt(entry.text, reply.text)
  const question = entry.question === undefined ? pointed?.text : excerpt(entry.question, 600)
  return {
    kind: 'statement',
    ref,
    message: entry.message,
    channel: entry.channel,
    passages: passagesOf(givesSecret(entry.text, question) ? PLACEHOLDER : redact(spokenText(entry))),
    question,
    decides: entry.channel === 'answer' || pointed?.picksOption === true,
    cancelled: false,
    attachments: entry.attachments?.length ?? 0,
  }
}

/** What a statement asks to have kept word for word. */
export function pinIn({ text }: HumanEntry, { passages, ref, message }: Statement, reply?: Remark): Pin | undefined {
  if (!PINS.test(text) || !passages.some((passage) => !passage.pasted && PINS.test(passage.text))) return undefined
  return reply && text.length <= BARE_PIN && !/[:\n]\s*\S/.test(text)
    ? { text: redact(reply.text).trim(), ref: reply.ref, message: reply.message, origin: 'agent' }
    : { text: redact(text).trim(), ref, message, origin: 'human' }
}
