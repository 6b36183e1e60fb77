import Anthropic from '@anthropic-ai/sdk'
import OpenAI from 'openai'
import type { Api } from '../support/provider-server/index.js'

/** An agent on a provider's own SDK, which resends its whole history and knows nothing of Threadkeep. */
export interface Agent {
  say(text: string): void
  /** Asks the model once, and runs the tools that it calls. Returns whether it called any. */
  step(stream: boolean): Promise<boolean>
}

export interface AgentOptions {
  baseURL: string
  apiKey: string
  read(path: string): string
}

const model = 'test-model'
const SYSTEM = 'You are a careful coding agent.'
const TOOL = { name: 'read_file', description: 'Reads a file.' }
const parameters = { type: 'object' as const, properties: { path: { type: 'string' } } }

function anthropicAgent({ read, ...settings }: AgentOptions): Agent {
  const client = new Anthropic({ ...settings, maxRetries: 0 })
  const messages: { role: 'user' | 'assistant'; content: Anthropic.ContentBlockParam[] }[] = []
  const cache_control = { type: 'ephemeral' } as const
  return {
    say: (text) => void messages.push({ role: 'user', content: [{ type: 'text', text }] }),
    async step(stream) {
      // As agents do, it moves a cache marker to the newest message.
      const newest = messages.slice(-1).map(({ role, content }) => ({
        role,
        content: content.map((block, at) => (at === content.length - 1 ? { ...block, cache_control } : block)),
      }))
      const request = {
        model,
        max_tokens: 2000,
        thinking: { type: 'adaptive' } as const,
        system: [{ type: 'text' as const, text: SYSTEM, cache_control }],
        tools: [{ ...TOOL, input_schema: parameters }],
        messages: [...messages.slice(0, -1), ...newest],
      }
      const { content } = await (stream
        ? client.messages.stream(request).finalMessage()
        : client.messages.create(request))
      messages.push({ role: 'assistant', content })
      const results = content
        .filter((block) => block.type === 'tool_use')
        .map(({ id, input }) => ({
          type: 'tool_result' as const,
          tool_use_id: id,
          content: read((input as { path: string }).path),
        }))
      if (results.length > 0) messages.push({ role: 'user', content: results })
      return results.length > 0
    },
  }
}

function chatAgent({ read, baseURL, apiKey }: AgentOptions): Agent {
  const { completions } = new OpenAI({ baseURL: `${baseURL}/v1`, apiKey, maxRetries: 0 }).chat
  const messages: OpenAI.ChatCompletionMessageParam[] = [{ role: 'system', content: SYSTEM }]
  return {
    say: (content) => void messages.push({ role: 'user', content }),
    async step(stream) {
      const request = { model, messages, tools: [{ type: 'function' as const, function: { ...TOOL, parameters } }] }
      const reply = await (stream ? completions.stream(request).finalChatCompletion() : completions.create(request))
      const message = reply.choices[0]?.message as OpenAI.ChatCompletionMessage
      const calls = message.tool_calls?.filter((call) => call.type === 'function') ?? []
      messages.push(message)
      for (const { id, function: called } of calls)
        messages.push({ role: 'tool', tool_call_id: id, content: read(JSON.parse(called.arguments).path) })
      return calls.length > 0
    },
  }
}

function responsesAgent({ read, baseURL, apiKey }: AgentOptions): Agent {
  const { responses } = new OpenAI({ baseURL: `${baseURL}/v1`, apiKey, maxRetries: 0 })
  const input: OpenAI.Responses.ResponseInput = []
  return {
    say: (content) => void input.push({ role: 'user', content }),
    async step(stream) {
      const tools = [{ type: 'function' as const, ...TOOL, parameters, strict: false }]
      const request = { model, instructions: SYSTEM, input, tools, store: false }
      const reply = await (stream ? responses.stream(request).finalResponse() : responses.create(request))
      const output = reply.output as OpenAI.Responses.ResponseInput
      const calls = output.filter((item) => item.type === 'function_call')
      input.push(...output)
      for (const call of calls)
        input.push({
          type: 'function_call_output',
          call_id: call.call_id,
          output: read(JSON.parse(call.arguments).path),
        })
      return calls.length > 0
    },
  }
}

export const AGENTS: Record<Api, (options: AgentOptions) => Agent> = {
  anthropic: anthropicAgent,
  'openai-chat': chatAgent,
  'openai-responses': responsesAgent,
}
