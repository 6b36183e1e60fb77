import type { LentModel } from '../extension/observe-with.js'
import { type Context, type Pi, textOf } from './pi-api.js'

export function lentModel(pi: Pi, { model, modelRegistry }: Context): LentModel | undefined {
  if (!model) return undefined
  return {
    name: model.id,
    async complete({ system, prompt, maxOutputTokens }, signal) {
      const context = { systemPrompt: system, messages: [{ role: 'user', content: prompt, timestamp: Date.now() }] }
      const reply = await modelRegistry.streamSimple(model, context, { maxTokens: maxOutputTokens, signal }).result()
      const { stopReason, errorMessage = stopReason, usage } = reply
      if (stopReason === 'error' || stopReason === 'aborted') {
        // pi gives a provider's status only as the start of its message.
        const status = /^\d{3}\b/.exec(errorMessage)?.[0]
        throw Object.assign(new Error(errorMessage), { status: status && Number(status) })
      }
      // So that the cost in pi's footer includes it.
      pi.appendUsage({ kind: 'threadkeep_observer', provider: model.provider, model: model.id, usage })
      const { input, output, cacheRead, cacheWrite } = usage
      return { text: textOf(reply), isCutOff: stopReason === 'length', usage: { input, output, cacheRead, cacheWrite } }
    },
  }
}
