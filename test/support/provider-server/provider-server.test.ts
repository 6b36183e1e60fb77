import { createAnthropic } from '@ai-sdk/anthropic'
import { createOpenAI } from '@ai-sdk/openai'
import Anthropic from '@anthropic-ai/sdk'
import { generateText, jsonSchema, stepCountIs, streamText, tool } from 'ai'
import OpenAI from 'openai'
import { describe, expect, onTestFinished, test } from 'vitest'
import { type Api, type ProviderOptions, type Script, startProvider } from './index.js'

const APIS: Api[] = ['anthropic', 'openai-chat', 'openai-responses']
const lookTwice: Script = ({ index }) =>
  index < 2 ? { thinking: `Step ${index}.`, calls: [{ name: 'look', input: { at: index } }] } : 'Seen.'

async function start(options: ProviderOptions) {
  const provider = await startProvider(options)
  onTestFinished(provider.close)
  const settings = { baseURL: `${provider.url}/v1`, apiKey: 'dummy', maxRetries: 0 }
  return {
    provider,
    openai: new OpenAI(settings),
    claude: new Anthropic({ ...settings, baseURL: provider.url }),
    models: {
      anthropic: createAnthropic(settings)('claude-sonnet-4-5'),
      'openai-chat': createOpenAI(settings).chat('gpt-5'),
      'openai-responses': createOpenAI(settings).responses('gpt-5'),
    },
  }
}

describe.each(APIS)('%s', (api) => {
  test.each([true, false])('serves a real tool loop, from its cache (streaming: %s)', async (stream) => {
    const { provider, models } = await start({ script: lookTwice })
    const look = tool({ inputSchema: jsonSchema({ type: 'object' }), execute: async () => 'A view.' })
    const call = { model: models[api], prompt: 'Look.', tools: { look }, stopWhen: stepCountIs(5) }
    const result = stream ? streamText(call) : await generateText(call)
    expect(await result.text).toBe('Seen.')
    expect(provider.faults).toEqual([])
    const [first, second, third] = provider.requests
    expect(third).toMatchObject({ afterTool: true, lastText: 'A view.', extendsPrevious: true, toolNames: ['look'] })
    expect(second?.usage?.cached).toBe(first?.tokens)
    expect((await result.usage).inputTokens).toBe(third?.tokens)
  })

  test('refuses what overflows its window', async () => {
    const { models } = await start({ window: 20 })
    const call = generateText({ model: models[api], prompt: 'word '.repeat(50) })
    await expect(call).rejects.toThrow(/too long|context (length|window)/)
  })
})

test('binds Anthropic thinking to its prefix', async () => {
  const { provider, claude } = await start({ script: () => ({ thinking: 'Hm.', text: 'Yes.' }) })
  const ask = (messages: Anthropic.MessageParam[]) =>
    claude.messages.stream({ model: 'm', max_tokens: 9, messages }).finalMessage()
  const history: Anthropic.MessageParam[] = [{ role: 'user', content: 'Go.' }]
  for (let turn = 0; turn < 3; turn++)
    history.push({ role: 'assistant', content: (await ask(history)).content }, { role: 'user', content: 'More.' })
  const thoughtless = (index: number) => history.with(index, { role: 'assistant', content: 'Yes.' })

  await ask(thoughtless(1))
  expect(provider.faults).toEqual([])
  await expect(ask(thoughtless(3))).rejects.toThrow('A13')
  await expect(ask(history.with(0, { role: 'user', content: 'A summary.' }))).rejects.toThrow('A10')
})

test('binds Responses reasoning to its prefix, and calls to their reasoning', async () => {
  const { openai } = await start({ script: lookTwice })
  const ask = (input: unknown[]) => openai.responses.create({ model: 'm', input: input as [], store: false })
  const prompt = { role: 'user', content: 'Go.' }
  const [reasoning, call] = (await ask([prompt])).output
  const result = { type: 'function_call_output', call_id: 'call_00000000_0', output: 'A view.' }

  await ask([prompt, reasoning, call, result])
  await expect(ask([{ ...prompt, content: 'A summary.' }, reasoning, call, result])).rejects.toThrow('R5')
  await expect(ask([prompt, call, result])).rejects.toThrow('R2')
  await expect(ask([prompt, reasoning, call])).rejects.toThrow('R1')
})

test('a reply can fail, break off, or wait until the client leaves', async () => {
  const { provider, openai } = await start({})
  const ask = () => openai.chat.completions.stream({ model: 'm', messages: [{ role: 'user', content: 'Go.' }] })
  provider.enqueue({ error: { status: 429 } }, { text: 'Half.', cutOff: true }, { hold: new Promise(() => {}) })

  await expect(ask().finalContent()).rejects.toMatchObject({ status: 429 })
  await expect(ask().finalContent()).rejects.toThrow()
  for await (const _ of ask()) break
  expect(await provider.requests[2]?.aborted).toBe(true)
})
