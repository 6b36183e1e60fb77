import type { LanguageModel } from 'ai'
import { textTokens } from '../core/tokens/text-tokens.js'
import { ModelFailure, type ObserverModel } from './model.js'
import type { ModelName } from './model-name.js'

export type SdkModel = Exclude<LanguageModel, string>

const KEYS = { anthropic: 'ANTHROPIC_API_KEY', openai: 'OPENAI_API_KEY', compatible: 'THREADKEEP_OBSERVER_KEY' }
/** Ollama does not refuse a prompt that is too long. It drops about half, and only the count gives that away. */
const SILENT_CUT = { share: 0.6, leastTokens: 1000 }

export function fromSdk(model: SdkModel): ObserverModel {
  return {
    name: model.modelId,
    async complete({ system, prompt, maxOutputTokens }, abortSignal) {
      const { generateText } = await import('ai')
      const { text, usage, finishReason, rawFinishReason } = await generateText({
        model,
        system: {
          role: 'system',
          content: system,
          providerOptions: { anthropic: { cacheControl: { type: 'ephemeral' } } },
        },
        prompt,
        maxOutputTokens,
        abortSignal,
        // The observer has retries of its own, which hold across processes.
        maxRetries: 0,
        providerOptions: { openai: { store: false } },
      })
      const { inputTokens, outputTokens: output = 0, inputTokenDetails } = usage
      const { cacheReadTokens: cacheRead = 0, cacheWriteTokens: cacheWrite = 0 } = inputTokenDetails
      return {
        text,
        isCutOff: finishReason === 'length' || rawFinishReason === 'model_context_window_exceeded',
        usage: inputTokens ? { input: inputTokens - cacheRead - cacheWrite, output, cacheRead, cacheWrite } : undefined,
      }
    },
  }
}

async function sdkModel({ provider, model, url: baseURL }: ModelName): Promise<SdkModel> {
  const apiKey = process.env[KEYS[provider]]
  if (provider === 'compatible') {
    const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible')
    return createOpenAICompatible({ name: provider, baseURL: baseURL as string, apiKey })(model)
  }
  if (!apiKey) throw new ModelFailure('unauthorized', `${KEYS[provider]} is not set.`)
  return provider === 'anthropic'
    ? (await import('@ai-sdk/anthropic')).createAnthropic({ baseURL, apiKey })(model)
    : (await import('@ai-sdk/openai')).createOpenAI({ baseURL, apiKey })(model)
}

export function namedModel(name: ModelName): ObserverModel {
  return {
    name: name.model,
    async complete(request, signal) {
      const reply = await fromSdk(await sdkModel(name)).complete(request, signal)
      if (name.provider !== 'compatible' || typeof reply === 'string' || !reply.usage) return reply
      const read = reply.usage.input + (reply.usage.cacheRead ?? 0)
      const sent = textTokens(request.system + request.prompt)
      if (read >= SILENT_CUT.leastTokens && read < SILENT_CUT.share * sent)
        throw new ModelFailure('overflow', `The server read ${read} of about ${sent} tokens. Raise its context length.`)
      return reply
    },
  }
}
