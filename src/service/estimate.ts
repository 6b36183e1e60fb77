import { startsContext } from '../core/conversation/entry.js'
import { InputError } from '../core/input-error.js'
import { textTokens } from '../core/tokens/text-tokens.js'
import { readConversation, type Source } from '../formats/index.js'
import { checkOptions, type ReadOptions } from './options.js'

export interface EstimateOptions extends ReadOptions {
  /** Counts the system messages and then only from the latest summary or briefing on: what the model is sent. */
  fromLatestSummary?: boolean
}

/** Estimates the tokens of a text, a message list, a transcript, or a request body with its system text and tools. */
export function estimateTokens(input: unknown, options: EstimateOptions = {}): number {
  checkOptions(options, ['fromLatestSummary', 'format', 'scale'])
  const { scale = 1 } = options
  if (typeof input === 'string') return Math.ceil(textTokens(input) * scale)
  if (Array.isArray(input) && input.length === 0) return 0
  const source = readConversation(input, options.format)
  const { dialect, messages, overhead } = source
  const start = options.fromLatestSummary ? latestSummary(source) : 0
  const counted = messages.filter((message, index) => index >= start || dialect.isSystem(message))
  return Math.ceil(counted.reduce((sum: number, message) => sum + dialect.tokens(message), overhead) * scale)
}

function latestSummary({ entries, messages }: Source): number {
  const readable = entries.findLast(startsContext)
  const encrypted = messages.findLastIndex((message) => (message as { type?: unknown }).type === 'compaction')
  return Math.max(0, readable?.message ?? 0, encrypted)
}

/** The fields whose sum is a request's input tokens. Anthropic counts cached tokens apart; the others include them. */
const INPUT_FIELDS = [
  ['input_tokens', 'cache_read_input_tokens', 'cache_creation_input_tokens'],
  ['prompt_tokens'],
  ['promptTokenCount'],
  ['inputTokens'],
]
/** No tokenizer is further than this from the estimate; beyond it, the usage is not that of this request. */
const PLAUSIBLE = { least: 0.4, most: 4 }

/**
 * The `scale` that makes estimates agree with a provider. `request` is what was sent, best the whole body, and `usage`
 * the reply's usage object, or its count of input tokens.
 */
export function calibrate(request: unknown, usage: object | number): number {
  const counts = (fields: string[]) =>
    fields
      .map((field) => (usage as Record<string, unknown> | null)?.[field])
      .filter((count) => typeof count === 'number')
  const reported =
    typeof usage === 'number'
      ? usage
      : INPUT_FIELDS.map(counts)
          .find(({ length }) => length > 0)
          ?.reduce((a, b) => a + b)
  if (reported === undefined || !(reported > 0))
    throw new InputError(
      `The usage has no count of input tokens: expected one of ${INPUT_FIELDS.map(([first]) => first).join(', ')}.`,
    )
  return Math.min(
    PLAUSIBLE.most,
    Math.max(PLAUSIBLE.least, reported / Math.max(1, estimateTokens(request, { fromLatestSummary: true }))),
  )
}
