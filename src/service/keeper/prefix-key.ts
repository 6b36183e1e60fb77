import type { Grammar } from '../../formats/dialects/grammar.js'
import type { Part } from '../../formats/dialects/part.js'
import { type Fields, isFields } from '../../formats/json.js'
import { withoutCacheMarks } from './cache-marks.js'

/**
 * Stands for a message and all that came before it. It covers what was said and done, and leaves out what clients
 * change from one request to the next: cache markers, reasoning, and the way the content is spelt in JSON.
 * Keys are stored, so this must never change.
 */
export function prefixKey(previous: string, grammar: Grammar, message: Fields): string {
  const said = grammar.parts(message).filter(({ type }) => type !== 'reasoning')
  return keyOf([
    previous,
    grammar.role(message),
    message.name,
    said.some(isUploaded) ? withoutCacheMarks(message) : said,
  ])
}

/** A file that the provider holds is known by an id, which only the message itself has. */
function isUploaded(part: Part): boolean {
  if (part.type === 'result') return part.content.some(isUploaded)
  return part.type === 'attachment' && (part.attachment.data ?? part.attachment.url) === undefined
}

/** 128 bits of a JSON value, whatever the order of its keys. Web Crypto has no synchronous digest. */
export function keyOf(value: unknown): string {
  const state = Int32Array.of(0x243f6a88, 0x13198a2e, 0x299f31d0, 0x082efa98)
  addValue(state, value)
  addText(state, 'spreads the last characters')
  return Array.from(state, (word) => (word >>> 0).toString(16).padStart(8, '0')).join('')
}

function addValue(state: Int32Array, value: unknown): void {
  if (typeof value === 'string') addText(state, value)
  else if (Array.isArray(value)) {
    addText(state, `[${value.length}`)
    for (const each of value) addValue(state, each)
  } else if (isFields(value)) {
    const keys = Object.keys(value).filter((key) => key !== 'cache_control' && value[key] !== undefined)
    addText(state, `{${keys.length}`)
    for (const key of keys.sort()) {
      addText(state, key)
      addValue(state, value[key])
    }
  } else addText(state, `=${value ?? null}`)
}

function addText(state: Int32Array, text: string): void {
  let a = (state[0] as number) ^ text.length
  let b = state[1] as number
  let c = state[2] as number
  let d = state[3] as number
  for (let at = 0; at < text.length; at += 2) {
    const pair = text.charCodeAt(at) | (at + 1 < text.length ? text.charCodeAt(at + 1) << 16 : 0)
    // Each round can be undone, so two states never merge.
    let mixed = Math.imul(a ^ pair, 0x9e3779b1)
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x85ebca77)
    mixed = ((mixed ^ (mixed >>> 13)) + d) | 0
    a = b
    b = (c + mixed) | 0
    c = d
    d = mixed
  }
  state.set([a, b, c, d])
}
