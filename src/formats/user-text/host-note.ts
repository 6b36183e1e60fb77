import type { HostEntry } from '../../core/conversation/entry.js'
import { type Draft, host } from '../draft.js'
import { defined } from '../json.js'

const TOPICS: readonly HostEntry['topic'][] = ['summary', 'interrupt', 'job-ended', 'plan', 'instructions', 'other']
const OPENING = /^<host-note topic="([a-z-]+)"(?: job="([^"\n]*)")?(?: status="([^"\n]*)")?>\n/
const CLOSING = '</host-note>'
const ESCAPED_CLOSING = '<\\/host-note>'

/** Host text for the user's role, wrapped so that nothing in it can read back as the human's. */
export function writeHostNote({ topic, text, jobId, status }: Draft<'host'>): string {
  const attributes = attribute('topic', topic) + attribute('job', jobId) + attribute('status', status)
  return `<host-note${attributes}>\n${text.replaceAll(CLOSING, ESCAPED_CLOSING)}\n${CLOSING}`
}

export function readHostNote(note: string): Draft<'host'> {
  const [opening = '', named, jobId, status] = OPENING.exec(note) ?? []
  const topic = TOPICS.find((each) => each === named)
  if (!topic) return host('other', note)
  const text = note.slice(opening.length, -CLOSING.length - 1).replaceAll(ESCAPED_CLOSING, CLOSING)
  return { ...host(topic, text), ...defined({ jobId, status }) }
}

const attribute = (name: string, value: string | undefined): string =>
  value === undefined ? '' : ` ${name}="${value.replace(/["<>\n]/g, '')}"`
