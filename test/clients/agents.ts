import { createAnthropic } from '@ai-sdk/anthropic'
import { createOpenAI } from '@ai-sdk/openai'
import { ChatAnthropic } from '@langchain/anthropic'
import { BaseLanguageModel } from '@langchain/core/language_models/base'
import { ChatOpenAI } from '@langchain/openai'
import * as ai6 from 'ai'
import * as ai7 from 'ai7'
import { createAgent, tool } from 'langchain'
import { z } from 'zod'
import { type MiddlewareOptions, recallTool, threadkeep } from '../../src/ai-sdk.js'
import { threadkeepMiddleware } from '../../src/langchain.js'
import { listing } from '../support/histories/index.js'
import type { Api } from '../support/provider-server/index.js'

export interface Setup {
  url: string
  api: Api
  stream?: boolean
  model?: string
  options: MiddlewareOptions
}

/** Says something to an agent that holds its own history, and resolves with its last words. */
export type Chat = (text: string) => Promise<string>

export const SYSTEM = 'You maintain a parser.'
export const READ_TOOL = { description: 'Reads a source file.', schema: z.object({ path: z.string() }) }
export const readFile = ({ path }: { path: string }) => listing(Number(/\d+/.exec(path)?.[0]), 40)
const MAX_TOKENS = 1000
const MOST_STEPS = 1000
const apiKey = 'dummy'

export function aiSdkModel({ url, api, model = 'test-model' }: Omit<Setup, 'options'>) {
  const settings = { baseURL: `${url}/v1`, apiKey }
  if (api === 'anthropic') return createAnthropic(settings)(model)
  return api === 'openai-chat' ? createOpenAI(settings).chat(model) : createOpenAI(settings).responses(model)
}

// With `streaming`, LangChain would download a tokenizer for counts of its own.
BaseLanguageModel.prototype.getNumTokens = async (content) => Math.ceil(JSON.stringify(content ?? '').length / 4)

export function langChainModel({ url, api, stream: streaming, model = 'test-model' }: Omit<Setup, 'options'>) {
  const settings = { model, apiKey, streaming, maxTokens: MAX_TOKENS, maxRetries: 0 }
  if (api === 'anthropic') return new ChatAnthropic({ ...settings, anthropicApiUrl: url })
  const useResponsesApi = api === 'openai-responses'
  return new ChatOpenAI({ ...settings, useResponsesApi, configuration: { baseURL: `${url}/v1` } })
}

const aiSdkAgent =
  (ai: typeof ai6) =>
  (setup: Setup): Chat => {
    const messages: ai6.ModelMessage[] = []
    const read_file = { description: READ_TOOL.description, inputSchema: READ_TOOL.schema, execute: readFile }
    return async (content) => {
      const { store } = setup.options
      messages.push({ role: 'user', content })
      const added: ai6.ModelMessage[] = []
      const settings = {
        // Made anew for each message, as a route handler would.
        model: ai.wrapLanguageModel({ model: aiSdkModel(setup), middleware: threadkeep(setup.options) }),
        system: SYSTEM,
        messages,
        tools: { read_file, ...(store && { recall_conversation: recallTool(store) }) },
        maxOutputTokens: MAX_TOKENS,
        maxRetries: 0,
        stopWhen: ai.stepCountIs(MOST_STEPS),
        // Version 6 gives the messages of all steps so far, and 7 those of the step.
        onStepFinish: ({ response }: { response: { messages: ai6.ModelMessage[] } }) =>
          void added.splice(ai === ai6 ? 0 : added.length, added.length, ...response.messages),
      }
      const text = await new Promise<string>((resolve, reject) => {
        if (setup.stream)
          ai.streamText({ ...settings, onError: ({ error }) => reject(error) }).text.then(resolve, reject)
        else ai.generateText(settings).then((result) => resolve(result.text), reject)
      })
      messages.push(...added)
      return text
    }
  }

function langChainAgent(setup: Setup): Chat {
  let messages: never[] = []
  return async (content) => {
    const agent = createAgent({
      model: langChainModel(setup),
      systemPrompt: SYSTEM,
      tools: [tool(readFile, { name: 'read_file', ...READ_TOOL })],
      middleware: [threadkeepMiddleware(setup.options)],
    })
    const state = await agent.invoke(
      { messages: [...messages, { role: 'user', content }] },
      { recursionLimit: 2 * MOST_STEPS },
    )
    messages = state.messages as never[]
    return state.messages.at(-1)?.text ?? ''
  }
}

export const AGENTS = {
  'ai 6': aiSdkAgent(ai6),
  'ai 7': aiSdkAgent(ai7 as unknown as typeof ai6),
  langchain: langChainAgent,
}
