import { AIMessage, type BaseMessage, trimMessages } from '@langchain/core/messages'
import { ClearToolUsesEdit, contextEditingMiddleware, summarizationMiddleware } from 'langchain'
import type { Contender } from './contender.js'
import { fromLangChain, toLangChain } from './langchain-messages.js'

type TokenCounter = (messages: BaseMessage[]) => number
type SummarizationOptions = Parameters<typeof summarizationMiddleware>[0]

/** The hooks as `createAgent` calls them, with only the fields that they read, so that no graph is timed with them. */
type BeforeModel = (state: State, runtime: { context: object }) => Promise<State | undefined>
type WrapModelCall = (request: State, callModel: (request: State) => AIMessage) => Promise<unknown>
interface State {
  messages: BaseMessage[]
}

const CONVERSION: Pick<Contender<BaseMessage>, 'encode' | 'decode'> = {
  encode: (messages) => messages.map(toLangChain),
  decode: (messages) => messages.map(fromLangChain),
}

/** The rest is slack: to keep a call with its result, the middleware keeps more than it is asked to. */
const SUMMARY_SHARE = 0.5
const RECENT_SHARE = 0.4

export const trimming = (tokenCounter: TokenCounter): Contender<BaseMessage> => ({
  ...CONVERSION,
  name: 'LangChain trimMessages',
  setup:
    "`strategy: 'last'` and `includeSystem`, with the budget as `maxTokens`. It may start on a human or an AI message: " +
    "with its docs' `startOn: 'human'` alone, a turn longer than the budget leaves nothing.",
  async compact(history, maxTokens) {
    const kept = await trimMessages(history, {
      maxTokens,
      tokenCounter,
      strategy: 'last',
      startOn: ['human', 'ai'],
      includeSystem: true,
    })
    // Where nothing fits, it returns `[undefined]` in place of the system message.
    return kept[0] ? kept : history.slice(0, 1)
  },
})

export interface Summarising {
  name: string
  tokenCounter: TokenCounter
  /** What stands in for the model. */
  summarise(prompt: string, maxTokens: number): string
  /** By default the middleware shows its model only the last 4,000 tokens of what it drops. */
  showsEverything: boolean
}

export const summarising = ({
  name,
  tokenCounter,
  summarise,
  showsEverything,
}: Summarising): Contender<BaseMessage> => ({
  ...CONVERSION,
  name,
  setup:
    `Triggered at the budget, with ${RECENT_SHARE * 100}% of it for recent messages and ${SUMMARY_SHARE * 100}% for the summary.` +
    (showsEverything ? ' `trimTokensToSummarize` is lifted, so that its model sees all that is dropped.' : ''),
  async compact(history, budget) {
    // An agent holds its system prompt outside the state, where it is never summarised.
    const system = history.filter(({ type }) => type === 'system')
    const room = budget - tokenCounter(system)
    // Not a LangChain model class, which would send the conversation to LangSmith wherever tracing is on.
    const model = { invoke: async (prompt: string) => new AIMessage(summarise(prompt, room * SUMMARY_SHARE)) }
    const { beforeModel } = summarizationMiddleware({
      model,
      tokenCounter,
      trigger: { tokens: room },
      keep: { tokens: room * RECENT_SHARE },
      ...(showsEverything && { trimTokensToSummarize: Number.MAX_SAFE_INTEGER }),
    } as unknown as SummarizationOptions)
    const messages = history.filter(({ type }) => type !== 'system')
    const update = await (beforeModel as unknown as BeforeModel)({ messages }, { context: {} })
    return update ? [...system, ...update.messages.filter(({ type }) => type !== 'remove')] : history
  },
})

export const contextEditing: Contender<BaseMessage> = {
  ...CONVERSION,
  name: 'LangChain contextEditingMiddleware',
  setup:
    'Triggered at the budget, it clears all but the last 3 tool results, and their inputs. It has no size to reach.',
  async compact(history, budget) {
    const edit = new ClearToolUsesEdit({ trigger: { tokens: budget }, keep: { messages: 3 }, clearToolInputs: true })
    const { wrapModelCall } = contextEditingMiddleware({ edits: [edit] })
    let sent = history
    await (wrapModelCall as unknown as WrapModelCall)({ messages: [...history] }, ({ messages }) => {
      sent = messages
      return new AIMessage('')
    })
    return sent
  },
}
