import { AIMessage, type BaseMessage } from '@langchain/core/messages'
import { summarizationMiddleware } from 'langchain'
import { threadkeepMiddleware } from 'threadkeep/langchain'
import { countExactly, toLangChain } from '../contenders/langchain-messages.js'
import { leadingSentences } from '../contenders/stand-in-model.js'
import { type Message, SYSTEM } from '../message.js'
import { textTokens } from '../tokens.js'
import { Bill, PRICES } from './bill.js'

export const TRIGGER = 0.7
export const SUMMARY_TOKENS = 1500

/** The hooks as `createAgent` calls them, with only the fields that they read. */
interface Hooks {
  beforeModel?(state: { messages: BaseMessage[] }, runtime: object): Promise<{ messages: BaseMessage[] } | undefined>
  wrapModelCall?(request: object, handler: (request: { messages: BaseMessage[] }) => unknown): Promise<unknown>
}

export interface Run {
  bill: Bill
  /** What the middleware itself said that it saved. */
  claimed?: number
}

const summarising = (more: object) => (window: number, run: Run) => {
  async function invoke(prompt: string) {
    const summary = leadingSentences(prompt, SUMMARY_TOKENS)
    run.bill.aside(textTokens(prompt), textTokens(summary))
    return new AIMessage(summary)
  }
  const options = { model: { invoke }, tokenCounter: countExactly, trigger: { tokens: window * TRIGGER }, ...more }
  return summarizationMiddleware(options as never) as unknown as Hooks
}

export const MIDDLEWARE: Record<string, (window: number, run: Run) => Hooks> = {
  'No compaction': () => ({}),
  'LangChain summarisation': summarising({}),
  'LangChain summarisation, shown all': summarising({ trimTokensToSummarize: Number.MAX_SAFE_INTEGER }),
  Threadkeep: (window, run) =>
    threadkeepMiddleware({
      window,
      prices: PRICES,
      onSavings: ({ total }) => (run.claimed = total.dollars),
    }) as unknown as Hooks,
}

/** Plays a conversation through a middleware: each of the agent's messages is the reply to one request. */
export async function replay(conversation: readonly Message[], window: number, name: string): Promise<Run> {
  const run: Run = { bill: new Bill() }
  const { beforeModel, wrapModelCall } = MIDDLEWARE[name]?.(window, run) ?? {}
  const systemMessage = toLangChain(SYSTEM)
  let messages: BaseMessage[] = []
  for (const next of conversation.map(toLangChain)) {
    if (AIMessage.isInstance(next)) {
      const update = await beforeModel?.({ messages }, { context: {} })
      messages = update?.messages.filter(({ type }) => type !== 'remove') ?? messages
      const model = (sent: { messages: BaseMessage[] }) =>
        Object.assign(next, { usage_metadata: run.bill.request([systemMessage, ...sent.messages], next) })
      const request = { model: {}, messages, systemMessage, tools: [], runtime: {} }
      await (wrapModelCall ? wrapModelCall(request, model) : model(request))
    }
    messages.push(next)
  }
  return run
}
