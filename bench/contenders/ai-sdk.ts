import { type ModelMessage, pruneMessages } from 'ai'
import { assistant, callsOf, inputOf, type Message, toolCall, toolResult } from '../message.js'
import type { Contender } from './contender.js'

export const pruning: Contender<ModelMessage> = {
  name: 'AI SDK pruneMessages',
  setup: "As in its docs: `toolCalls: 'before-last-2-messages'`, empty messages removed. It takes no budget.",
  encode(messages) {
    const toolNames = new Map(messages.flatMap(callsOf).map((call) => [call.id, call.function.name]))
    return messages.map((message) => toModelMessage(message, toolNames))
  },
  compact: async (messages) =>
    pruneMessages({
      messages,
      reasoning: 'before-last-message',
      toolCalls: 'before-last-2-messages',
      emptyMessages: 'remove',
    }),
  decode: (messages) => messages.flatMap(fromModelMessage),
}

function toModelMessage(message: Message, toolNames: ReadonlyMap<string, string>): ModelMessage {
  if (message.role === 'tool') {
    const { tool_call_id: toolCallId, content: value } = message
    const toolName = toolNames.get(toolCallId) ?? ''
    return { role: 'tool', content: [{ type: 'tool-result', toolCallId, toolName, output: { type: 'text', value } }] }
  }
  if (message.role !== 'assistant') return message
  const calls = callsOf(message).map((call) => ({
    type: 'tool-call' as const,
    toolCallId: call.id,
    toolName: call.function.name,
    input: inputOf(call),
  }))
  return { role: 'assistant', content: message.content ? [{ type: 'text', text: message.content }, ...calls] : calls }
}

function fromModelMessage({ role, content }: ModelMessage): Message[] {
  if (typeof content === 'string') return role === 'tool' ? [] : [{ role, content }]
  if (role === 'tool')
    return content.flatMap((part) =>
      part.type === 'tool-result' && part.output.type === 'text' ? toolResult(part.toolCallId, part.output.value) : [],
    )
  const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('')
  const calls = content.flatMap((part) =>
    part.type === 'tool-call' ? toolCall(part.toolCallId, part.toolName, part.input) : [],
  )
  return [assistant(text, calls)]
}
