import { createHash } from 'node:crypto'
import { items, type Json, object } from '../strict-provider/wire.js'
import { exactTokens } from '../token-samples.js'

const FRAMING_TOKENS = 4
const ATTACHMENT_TOKENS = 1000
/** The tokenizer is quadratic on a long run without spaces. */
const SLICES = /.{1,4096}/gsu
const UNREAD = /^(type|role|status|phase|signature|encrypted_content|cache_control|id|.*_id)$/
const ATTACHMENTS = /^(image|image_url|input_image|input_file|file|document|input_audio)$/
const ATTACHMENT = '[attachment]'

export const digest = (...parts: string[]): string => createHash('sha1').update(parts.join('\0')).digest('hex')

/** JSON without the differences that a provider ignores: key order, cache markers, and a string for one text block. */
export function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`
  if (typeof value !== 'object' || value === null) return JSON.stringify(value)
  const fields = Object.entries(value)
    .filter(([key]) => key !== 'cache_control')
    .map(([key, field]) => `${key}:${canonical(key === 'content' ? asBlocks(field) : field)}`)
  return `{${fields.sort()}}`
}

const asBlocks = (content: unknown) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content)

/** What the model reads of a value. */
export function textsOf(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  if (ATTACHMENTS.test(String(object(value).type))) return [ATTACHMENT]
  return Object.entries(object(value)).flatMap(([key, field]) => (UNREAD.test(key) ? [] : textsOf(field)))
}

export function textTokens(text: string): number {
  if (text === ATTACHMENT) return ATTACHMENT_TOKENS
  const slices = text.match(SLICES) ?? []
  return slices.reduce((sum, slice) => sum + exactTokens(slice), 0)
}

/** The system prompt. Claude Code's leading billing block is for the provider, and not part of it. */
export const systemOf = (body: Json): Json[] =>
  items(asBlocks(body.system ?? body.instructions)).filter(
    ({ text }) => !String(text).startsWith('x-anthropic-billing-header'),
  )

/** A digest of all that precedes the messages. Neither the order of tools nor a deferred tool counts. */
export const headOf = (body: Json): string =>
  digest(
    canonical(systemOf(body)),
    ...items(body.tools)
      .filter((tool) => !tool.defer_loading)
      .map(canonical)
      .sort(),
  )

/** A prefix of the context: the head, then each message. */
export interface Prefix {
  key: string
  tokens: number
}

/** Makes a function that lists a request's prefixes. It counts each distinct message once. */
export function createMeasurer(): (body: Json, messages: Json[]) => Prefix[] {
  const sizes = new Map<string, number>()
  const sizeOf = (key: string, texts: () => string[]) => {
    const size = sizes.get(key) ?? texts().reduce((sum, text) => sum + textTokens(text), FRAMING_TOKENS)
    sizes.set(key, size)
    return size
  }
  return (body, messages) => {
    const head = headOf(body)
    const headTexts = () => [...textsOf(systemOf(body)), ...items(body.tools).map((tool) => JSON.stringify(tool))]
    let last = { key: head, tokens: sizeOf(head, headTexts) }
    const prefixes = [last]
    for (const message of messages) {
      const key = digest(canonical(message))
      last = { key: digest(last.key, key), tokens: last.tokens + sizeOf(key, () => textsOf(message)) }
      prefixes.push(last)
    }
    return prefixes
  }
}
