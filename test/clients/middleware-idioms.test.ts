import { generateText, type ModelMessage, streamText, wrapLanguageModel } from 'ai'
import * as ai7 from 'ai7'
import { createAgent, initChatModel, toolStrategy } from 'langchain'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { z } from 'zod'
import { type MiddlewareOptions, threadkeep } from '../../src/ai-sdk.js'
import { threadkeepMiddleware } from '../../src/langchain.js'
import { openConversation, openStore, type StoreOptions } from '../../src/node.js'
import { scratchFolder } from '../support/command.js'
import { listing, PNG } from '../support/histories/index.js'
import { type Api, startProvider } from '../support/provider-server/index.js'
import { aiSdkModel, langChainModel } from './agents.js'

/** About 7,000 tokens, and different in each test. */
const history = (seed: number) =>
  Array.from({ length: 8 }, (_, turn) => [
    { role: 'user' as const, content: `Show part ${turn} of module ${seed}.` },
    { role: 'assistant' as const, content: listing(turn, 60) },
  ]).flat()
const ask = { role: 'user', content: 'And now?' } as const

async function start(api: Api = 'anthropic', options: StoreOptions = {}) {
  const [provider, home] = [await startProvider(), scratchFolder()]
  const store = await openStore({ home, ...options })
  onTestFinished(() => store.close().then(provider.close))
  const bare = aiSdkModel({ url: provider.url, api })
  const middleware = (more?: MiddlewareOptions) => threadkeep({ trigger: 5000, store, ...more })
  const model = (more?: MiddlewareOptions) => wrapLanguageModel({ model: bare, middleware: middleware(more) })
  async function storedAs(id: string) {
    const conversation = await openConversation(id, { home })
    return conversation.compactions().finally(() => conversation.close())
  }
  return { provider, store, bare, middleware, model, storedAs }
}

describe('the AI SDK', () => {
  it('takes a name from providerOptions, and reports in providerMetadata', async () => {
    const { model, storedAs } = await start()
    const settings = {
      model: model(),
      maxOutputTokens: 100,
      messages: [...history(1), ask],
      providerOptions: { threadkeep: { conversation: 'ticket-7' } },
    }
    const report = { conversationId: 'ticket-7', saved: { tokens: expect.any(Number) } }
    expect((await generateText(settings)).providerMetadata).toMatchObject({
      anthropic: {},
      threadkeep: { compacted: true, ...report },
    })
    expect(await streamText(settings).providerMetadata).toMatchObject({ threadkeep: { compacted: false, ...report } })
    expect(await storedAs('ticket-7')).toHaveLength(1)
    await expect(generateText({ ...settings, providerOptions: { threadkeep: { id: 'x' } } })).rejects.toThrow(
      'Unknown option "id"',
    )
  })

  it.each([6, 7])('sends the files of a kept message as before, in version %i', async (version) => {
    const { provider, bare, middleware, model } = await start()
    const files = [
      { type: 'file', mediaType: 'image/png', data: Uint8Array.from(Buffer.from(PNG, 'base64')) },
      { type: 'file', mediaType: 'image/png', data: new URL(`${provider.url}/plan.png`) },
    ] as const
    const messages: ModelMessage[] = [
      ...history(2),
      ...history(3),
      { role: 'user', content: [{ type: 'text', text: 'See.' }, ...files] },
    ]
    const options = { trigger: 12_000, budget: 8000 }
    for (const later of [[], [{ role: 'assistant', content: 'OK.' } as const, ask]]) {
      const settings = { messages: [...messages, ...later], maxOutputTokens: 100 }
      if (version === 6) await generateText({ ...settings, model: model(options) })
      else
        await ai7.generateText({
          ...settings,
          model: ai7.wrapLanguageModel({ model: bare, middleware: middleware(options) }),
        })
    }
    const [first, second] = provider.requests
    expect(first?.text).toContain('# Threadkeep briefing')
    expect(JSON.stringify(first?.messages)).toContain(`"data":"${PNG}"`)
    expect(JSON.stringify(first?.messages)).toContain(`{"type":"url","url":"${provider.url}/plan.png"}`)
    expect(second?.extendsPrevious).toBe(true)
  })

  it('passes an abort on, and still stores what was sent', async () => {
    const { provider, model } = await start()
    provider.enqueue({ text: listing(1, 200), delayMs: 20 })
    const [abort, onSavings] = [new AbortController(), vi.fn()]
    const { textStream } = streamText({
      model: model({ onSavings }),
      prompt: 'Go.',
      maxOutputTokens: 100,
      abortSignal: abort.signal,
    })
    for await (const _ of textStream) abort.abort()
    expect(await provider.requests[0]?.aborted).toBe(true)
    await expect
      .poll(() => onSavings.mock.calls, { timeout: 30_000 })
      .toMatchObject([[{ conversationId: expect.any(String) }]])
  })

  it('warns of archived rules where nobody listens for compactions', async () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {})
    onTestFinished(() => warn.mockRestore())
    const messages = Array.from({ length: 400 }, (_, index): ModelMessage[] => [
      { role: 'user', content: `Never rename the exported function handler${index} in the billing module.` },
      { role: 'assistant', content: 'Understood.' },
    ]).flat()
    await generateText({ model: (await start()).model(), messages: [...messages, ask], maxOutputTokens: 100 })
    expect(warn).toHaveBeenCalledWith(expect.stringMatching(/^Threadkeep archived \d+ rules/))
  })

  it('leaves alone a conversation that the provider holds', async () => {
    const { provider, model } = await start('openai-responses')
    await generateText({
      model: model(),
      messages: [...history(4), ask],
      providerOptions: { openai: { previousResponseId: 'resp_1' } },
    })
    expect(provider.requests[0]?.messages).toHaveLength(17)
  })

  it('runs the observer beside a stored conversation, and waits for none of it', async () => {
    const complete = vi.fn(
      (_request: unknown, signal: AbortSignal) =>
        new Promise<string>((_, reject) => signal.addEventListener('abort', () => reject(signal.reason))),
    )
    const { model } = await start('anthropic', { observer: { model: { name: 'test-model', complete }, costCap: 1 } })
    const messages: ModelMessage[] = []
    for (let turn = 0; turn < 40; turn++) {
      messages.push({
        role: 'user',
        content: `Why does the parser fail on case ${turn}? I think that the lexer is wrong.`,
      })
      await generateText({ model: model({ trigger: 20_000 }), messages, maxOutputTokens: 100 })
      messages.push({ role: 'assistant', content: `The cause is in the lexer.\n${listing(turn, 30)}` })
    }
    await expect.poll(() => complete.mock.calls.length, { timeout: 30_000 }).toBe(1)
  })
})

describe('LangChain', () => {
  it("takes the thread's id, streams the event, and leaves the state whole", async () => {
    const { provider, store, storedAs } = await start()
    const model = langChainModel({ url: provider.url, api: 'anthropic' })
    const agent = createAgent({ model, middleware: [threadkeepMiddleware({ trigger: 5000, store })] })
    const config = { configurable: { thread_id: 'thread-1' }, streamMode: ['custom', 'values'] as ['custom', 'values'] }
    const last: Record<string, unknown> = {}
    for await (const [mode, chunk] of await agent.stream({ messages: [...history(5), ask] }, config)) last[mode] = chunk
    expect(last).toMatchObject({
      custom: { type: 'threadkeep-compaction', reason: 'trigger' },
      values: { messages: { length: 18 } },
    })
    expect(await storedAs('thread-1')).toHaveLength(1)
  })

  it('finds the window of a model from initChatModel, and passes a structured response on', async () => {
    const { provider } = await start()
    const model = await initChatModel('openai:gpt-4', {
      apiKey: 'dummy',
      useResponsesApi: false,
      configuration: { baseURL: `${provider.url}/v1` },
    })
    provider.enqueue(({ toolNames: [name = ''] }) => ({ calls: [{ name, input: { parts: 8 } }] }))
    const agent = createAgent({
      model,
      responseFormat: toolStrategy(z.object({ parts: z.number() })),
      middleware: [threadkeepMiddleware()],
    })
    expect((await agent.invoke({ messages: [...history(6), ask] })).structuredResponse).toEqual({ parts: 8 })
    expect(provider.requests[0]?.text).toContain('# Threadkeep briefing')
  })
})

it.each([threadkeep, threadkeepMiddleware])('refuses bad options at once', (create) => {
  expect(() => create({ store: Promise.resolve() as never })).toThrow('await openStore()')
  expect(() => create({ conversation: '' })).toThrow('"conversation" must be')
  expect(() => create({ threshold: 0.5 } as never)).toThrow('Unknown option "threshold"')
})
