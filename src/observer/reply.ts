import { type Fields, isFields, parseJson } from '../formats/json.js'
import { ModelFailure, type ModelReply } from './model.js'

/** Far more than the output limit allows. */
const LONGEST_REPLY = 200_000
const MOST_PROPOSALS = 60
const MOST_STARTS = 20

/** Models wrap JSON in a fence, a remark or their reasoning, whatever they are told. */
function objectWith(list: string, reply: string): Fields | undefined {
  const text = reply.replace(/^\s*<think>.*?<\/think>/s, '')
  const fence = text.lastIndexOf('```')
  const ends = new Set([text.lastIndexOf('}'), text.lastIndexOf('}', fence)])
  const starts = [...text.matchAll(/\{\s*"/g)].slice(0, MOST_STARTS)
  for (const { index } of starts)
    for (const end of ends) {
      const value = parseJson(text.slice(index, end + 1))
      if (isFields(value) && Array.isArray(value[list])) return value
    }
  return undefined
}

/** The proposals in a reply, each yet to be checked. Or why the reply is of no use. */
export function readReply(
  { text, isCutOff }: ModelReply,
  list: 'edits' | 'points',
): { proposals: unknown[]; confidence?: number } | ModelFailure {
  if (isCutOff) return new ModelFailure('cut-off')
  if (!/\S/.test(text)) return new ModelFailure('empty')
  const value = text.length > LONGEST_REPLY ? undefined : objectWith(list, text)
  // Some hosts do not say that a reply was cut off.
  if (!value)
    return new ModelFailure(/^\W*(?:json\s*)?\{\s*"/.test(text) && !/\}\W*$/.test(text) ? 'cut-off' : 'malformed')
  const { confidence } = value
  return {
    proposals: (value[list] as unknown[]).slice(0, MOST_PROPOSALS),
    confidence: typeof confidence === 'number' && confidence >= 0 && confidence <= 1 ? confidence : undefined,
  }
}
