import type { ObserverRequest } from '../../src/service/observer/index.js'

const NOTES_PER_REPLY = 4
const WORDS_PER_NOTE = 50
const ENTRY = /^\[(\d+)\] (?:AGENT|USER|PLAN)[^:]*: (.{200,})$/gm

/** A reply of a real one's size, whose notes are taken and never retired, so that later prompts are full too. */
export function standInReply({ role, prompt }: ObserverRequest): string {
  const entries = role === 'compressor' ? [...prompt.matchAll(ENTRY)].slice(-NOTES_PER_REPLY) : []
  const edits = entries.map(([, ref, text = '']) => {
    const words = text.split(' ')
    return {
      kind: 'insight',
      text: words.slice(0, WORDS_PER_NOTE).join(' '),
      refs: [Number(ref)],
      quote: words.slice(0, 12).join(' '),
    }
  })
  return JSON.stringify({ edits, confidence: 0.9 })
}
