// Compiled and never run.
import { anthropic } from '@ai-sdk/anthropic'
import type { BaseMessage } from '@langchain/core/messages'
import * as ai6 from 'ai'
import * as ai7 from 'ai7'
import { createAgent } from 'langchain'
import { recallTool, threadkeep } from '../../../src/ai-sdk.js'
import { compact } from '../../../src/index.js'
import { threadkeepMiddleware } from '../../../src/langchain.js'
import { openStore } from '../../../src/node.js'

const store = await openStore()
const wrapped = { model: anthropic('claude-haiku-4-5'), middleware: threadkeep({ store }) }
const tools = { recall: recallTool(store) }
declare const history: { six: ai6.ModelMessage[]; seven: ai7.ModelMessage[]; langChain: BaseMessage[] }

ai6.streamText({ model: ai6.wrapLanguageModel(wrapped), tools, messages: compact(history.six).messages })
ai7.streamText({ model: ai7.wrapLanguageModel(wrapped), tools, messages: compact(history.seven).messages })
await createAgent({ model: 'anthropic:claude-haiku-4-5', middleware: [threadkeepMiddleware({ store })] }).invoke({
  messages: compact(history.langChain).messages,
})
// @ts-expect-error A trigger is a number.
threadkeep({ trigger: '70%' })
