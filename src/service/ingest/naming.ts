import { basename } from 'node:path'
import { redact } from '../../core/secrets/redact.js'
import { clip, oneLine } from '../../core/text/clip.js'
import { contentWords } from '../../core/text/words.js'
import type { ConversationInfo, LogRecord } from '../../store/store.js'
import { conversationId, shortHash } from '../host/session-ref.js'
import type { Reading } from './feed.js'

const TITLE_LENGTH = 80
const UUID_FILE = /^([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\.jsonl$/

/** Undefined where the transcript does not name its session. */
export function idBySession({ format, about }: Reading, source: string): string | undefined {
  // A forked Claude Code session opens with its parent's records, so only the file's name tells them apart.
  const id = (format === 'claude-code' && UUID_FILE.exec(basename(source))?.[1]) || about.sessionId
  return id ? conversationId({ host: format, sessionId: id }) : undefined
}

export const idByPath = ({ format }: Reading, source: string): string => `${format}-${shortHash(source)}`

/** The folder where the conversation started, and the host's title for it or else the human's first words. */
export function describe({ about }: Pick<Reading, 'about'>, records: readonly LogRecord[], known: ConversationInfo) {
  let { folder, title } = known
  for (const { entries } of records) {
    if (folder && title) break
    for (const entry of entries) {
      if (entry.kind === 'place') folder ||= entry.folder
      if (entry.kind === 'human' && saysSomething(entry.text)) title ||= titleOf(entry.text)
    }
  }
  return { folder, title: about.title ? titleOf(about.title) : title }
}

/** A greeting, a "continue" or a bare slash command does not tell one conversation from another. */
const saysSomething = (text: string) => contentWords(text.slice(0, 1000).replace(/^\s*\/[\w:-]+(?=\s|$)/, '')).size > 1

const titleOf = (text: string): string | undefined => clip(oneLine(redact(text)), TITLE_LENGTH) || undefined
