import {
  AIMessage,
  type BaseMessage,
  HumanMessage,
  mapChatMessagesToStoredMessages,
  mapStoredMessagesToChatMessages,
  SystemMessage,
  ToolMessage,
} from '@langchain/core/messages'
import { generateText, type ModelMessage } from 'ai'
import { describe, expect, it, onTestFinished } from 'vitest'
import { compact, estimateTokens } from '../../src/index.js'
import { listing, PNG } from '../support/histories/index.js'
import { startProvider } from '../support/provider-server/index.js'
import { aiSdkModel, langChainModel } from './agents.js'

const RULE = 'Never rename the public exports.'
const TURNS = 8

describe.each(['anthropic', 'openai-responses', 'openai-chat'] as const)('replies that came from %s', (api) => {
  /** Long replies first, and then short ones, which make a tail. */
  async function provide() {
    const provider = await startProvider({
      script: ({ index }) => ({
        thinking: 'Weighing it up.',
        text: index < TURNS - 2 ? listing(index, 60) : `Short ${index}.`,
      }),
    })
    onTestFinished(() => provider.close())
    const check = () => {
      expect(provider.faults).toEqual([])
      expect(provider.requests.at(-1)?.text).toMatch(/briefing.*Never rename.*End of record.*Short 7\..*And now\?$/s)
    }
    return { url: provider.url, check }
  }

  it("compact as the AI SDK's messages, and are taken back without their reasoning", async () => {
    const { url, check } = await provide()
    const settings = { model: aiSdkModel({ url, api }), maxOutputTokens: 100 }
    const history: ModelMessage[] = []
    for (let turn = 0; turn < TURNS; turn++) {
      history.push({ role: 'user', content: turn === 0 ? RULE : `Show part ${turn}.` })
      history.push(...(await generateText({ ...settings, messages: history })).response.messages)
    }
    const { messages } = compact([...history, { role: 'user', content: 'And now?' } as const], { budget: 2000 })
    await generateText({ ...settings, messages })
    check()
  })

  it("compact as LangChain's messages, and are taken back without their reasoning", async () => {
    const { url, check } = await provide()
    const model = langChainModel({ url, api })
    const history: BaseMessage[] = [new SystemMessage('You maintain a parser.')]
    for (let turn = 0; turn < TURNS; turn++) {
      history.push(new HumanMessage(turn === 0 ? RULE : `Show part ${turn}.`))
      history.push(await model.invoke(history))
    }
    const { messages } = compact([...history, new HumanMessage('And now?')], { budget: 2000 })
    expect(
      messages.every((message) => [SystemMessage, HumanMessage, AIMessage].some((type) => type.isInstance(message))),
    ).toBe(true)
    await model.invoke(messages)
    check()
  })
})

describe("LangChain's forms of a message", () => {
  const history = [
    new HumanMessage(RULE),
    new AIMessage({ content: '', tool_calls: [{ id: 'a', name: 'bash', args: { command: 'npm test' } }] }),
    new ToolMessage({ content: listing(1, 300), tool_call_id: 'a', status: 'error' }),
    new AIMessage('The tests fail.'),
    new HumanMessage('Fix them.'),
  ]
  const { text } = compact(history, { budget: 1000 })

  it('read a failed call as failed', () => expect(text).toMatch(/\(failed\).*npm test/))

  it('give the same text, each in its own form', () => {
    const stored = compact(mapChatMessagesToStoredMessages(history), { budget: 1000 })
    const serialised = compact(JSON.parse(JSON.stringify(history)), { budget: 1000 })
    expect([stored.text, serialised.text]).toEqual([text, text])
    expect(mapStoredMessagesToChatMessages(stored.messages)[0]?.text).toMatch(/^# Threadkeep briefing/)
    expect(serialised.messages[0]).toMatchObject({ lc: 1, id: ['langchain_core', 'messages', 'HumanMessage'] })
  })
})

describe("the AI SDK's parts", () => {
  it('count an image the same in every form, and never as text', () => {
    const bytes = Uint8Array.from(Buffer.from(PNG, 'base64'))
    const sizes = [
      { type: 'image', image: bytes },
      { type: 'image', image: bytes.buffer },
      { type: 'image', image: PNG },
      { type: 'image', image: new URL(`data:image/png;base64,${PNG}`) },
      { type: 'file', mediaType: 'image/png', data: Buffer.from(bytes) },
      { type: 'file', mediaType: 'image', data: { type: 'data', data: bytes } },
    ].map((part) => estimateTokens([{ role: 'user', content: [part] }]))
    const source = { type: 'base64', media_type: 'image/png', data: PNG }
    expect(new Set(sizes)).toEqual(new Set([estimateTokens([{ role: 'user', content: [{ type: 'image', source }] }])]))
  })

  it('read a denied call as one that did not run', () => {
    const call = { toolCallId: 'a', toolName: 'bash' }
    const history: ModelMessage[] = [
      { role: 'user', content: 'Show the parts.' },
      { role: 'assistant', content: listing(1, 300) },
      { role: 'user', content: 'Deploy it.' },
      { role: 'assistant', content: [{ type: 'tool-call', ...call, input: { command: 'npm run deploy' } }] },
      { role: 'tool', content: [{ type: 'tool-result', ...call, output: { type: 'execution-denied' } }] },
    ]
    expect(compact(history, { budget: 1000 }).text).toMatch(/rejected.*npm run deploy/)
  })
})
