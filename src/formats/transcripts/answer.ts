import { type Draft, human } from '../draft.js'
import { type Fields, objects, string } from '../json.js'

/** A label this short, such as "Option B", says little without the description that the human saw beside it. */
const TERSE_LABEL = 30

/** The human's answer to one question of a question tool: the labels picked, or their own words. */
export function answer(asked: Fields, replies: readonly (string | undefined)[]): Draft<'human'>[] {
  const options = objects(asked.options)
  const lines = new Set(replies.map((reply) => reply?.trim()).filter((reply) => reply !== undefined && reply !== ''))
  const text = [...lines].map((line = '') => described(line, options)).join('\n')
  return text ? [{ ...human('answer', text), question: string(asked.question) ?? '' }] : []
}

function described(reply: string, options: readonly Fields[]): string {
  const description = string(options.find(({ label }) => label === reply)?.description)
  return description && reply.replace(' (Recommended)', '').length <= TERSE_LABEL ? `${reply}: ${description}` : reply
}
