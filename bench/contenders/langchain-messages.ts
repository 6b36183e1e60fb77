import { AIMessage, type BaseMessage, HumanMessage, SystemMessage, ToolMessage } from '@langchain/core/messages'
import { assistant, callsOf, inputOf, type Message, toolCall, toolResult } from '../message.js'
import { sum } from '../numbers.js'
import { FRAMING_TOKENS, textTokens } from '../tokens.js'

export function toLangChain(message: Message): BaseMessage {
  const { role, content } = message
  if (role === 'system') return new SystemMessage(content)
  if (role === 'user') return new HumanMessage(content)
  if (role === 'tool') return new ToolMessage({ content, tool_call_id: message.tool_call_id })
  const calls = callsOf(message).map((call) => ({ id: call.id, name: call.function.name, args: inputOf(call) }))
  return new AIMessage({ content, tool_calls: calls })
}

export function fromLangChain(message: BaseMessage): Message {
  const content = textOf(message)
  if (ToolMessage.isInstance(message)) return toolResult(message.tool_call_id, content)
  if (message.type !== 'ai') return { role: message.type === 'system' ? 'system' : 'user', content }
  const calls = callsIn(message).map(({ id = '', name, args }) => toolCall(id, name, args))
  return assistant(content, calls)
}

const textOf = (message: BaseMessage) => (typeof message.content === 'string' ? message.content : message.text)
const callsIn = (message: BaseMessage) => (message.type === 'ai' && (message as AIMessage).tool_calls) || []

const argumentTokens = new WeakMap<object, number>()

/** Equal to `tokensOf` after decoding, but cheap enough for `trimMessages`, which recounts at every possible cut. */
export function countExactly(messages: BaseMessage[]): number {
  const callTokens = ({ name, args }: { name: string; args: object }) => {
    const tokens = argumentTokens.get(args) ?? textTokens(JSON.stringify(args))
    argumentTokens.set(args, tokens)
    return textTokens(name) + tokens
  }
  return sum(
    messages.map((message) => FRAMING_TOKENS + textTokens(textOf(message)) + sum(callsIn(message).map(callTokens))),
  )
}
