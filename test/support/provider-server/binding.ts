import { items, type Json } from '../strict-provider/wire.js'
import { canonical, digest, headOf } from './context.js'

const NONE = 'none'

const isThought = ({ type }: Json) => type === 'thinking' || type === 'reasoning'

/**
 * Checks each thought's signature, and gives what signs the next. A signature names three things: all that came before
 * it other than thoughts, the thought before it, and its own text. So the oldest thoughts may be left out, but none
 * from the middle, and one that was left out cannot return.
 */
export function checkBinding(body: Json, messages: Json[]): { faults: string[]; sign(thinking: string): string } {
  const faults: string[] = []
  let prefix = headOf(body)
  let previous = NONE
  for (const [index, message] of messages.entries()) {
    const blocks = items(message.content)
    for (const thought of [message, ...blocks].filter(isThought)) {
      const isBlock = thought.type === 'thinking'
      const signature = String(thought.signature ?? thought.encrypted_content)
      const [boundTo, follows, text] = signature.split('_')
      if (boundTo !== prefix) faults.push(`${isBlock ? 'A10' : 'R5'}: bound to a different conversation at ${index}`)
      else if (previous !== NONE && follows !== previous) faults.push(`A13: the thinking before differs at ${index}`)
      else if (isBlock && text !== digest(String(thought.thinking)))
        faults.push(`A15: thinking cannot be modified at ${index}`)
      previous = digest(signature)
    }
    if (isThought(message)) continue
    const bare = blocks.some(isThought) ? { ...message, content: blocks.filter((block) => !isThought(block)) } : message
    prefix = digest(prefix, canonical(bare))
  }
  return { faults, sign: (thinking) => [prefix, previous, digest(thinking)].join('_') }
}
