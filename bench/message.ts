/** Every conversation is held as OpenAI Chat messages, and every contender's output is judged in that form. */
export type Message =
  | { role: 'system' | 'user'; content: string }
  | { role: 'assistant'; content: string; tool_calls?: ToolCall[] }
  | { role: 'tool'; content: string; tool_call_id: string }

export interface ToolCall {
  id: string
  type: 'function'
  function: { name: string; arguments: string }
}

export const SYSTEM: Message = { role: 'system', content: 'You are a careful assistant. Use the tools you are given.' }

export const user = (content: string): Message => ({ role: 'user', content })

export const assistant = (content: string, calls: ToolCall[] = []): Message => ({
  role: 'assistant',
  content,
  ...(calls.length > 0 && { tool_calls: calls }),
})

export const toolCall = (id: string, name: string, input: unknown): ToolCall => ({
  id,
  type: 'function',
  function: { name, arguments: JSON.stringify(input) },
})

export const toolResult = (id: string, content: string): Message => ({ role: 'tool', tool_call_id: id, content })

export const callsOf = (message: Message): ToolCall[] => (message.role === 'assistant' && message.tool_calls) || []

export const inputOf = (call: ToolCall): Record<string, unknown> => JSON.parse(call.function.arguments)

/** All that a model reads in a message. */
export const textsOf = (message: Message): string[] => [
  message.content ?? '',
  ...callsOf(message).flatMap((call) => [call.function.name, call.function.arguments]),
]
