import type { BaseMessage } from '@langchain/core/messages'
import { convertToOpenAITool } from '@langchain/core/utils/function_calling'
import { remembered } from '../../core/text/remembered.js'
import { sentFields, typeOf } from '../../formats/dialects/langchain-message.js'
import { type Fields, fields, string } from '../../formats/json.js'
import type { KeeperRequest } from '../../service/keeper/index.js'

interface ModelRequest {
  model: unknown
  messages: readonly BaseMessage[]
  systemMessage: BaseMessage
  tools: readonly object[]
  modelSettings?: Fields
}

const definitionOf = remembered((tool: object) => convertToOpenAITool(tool))

export function requestOf({ model, messages, systemMessage, tools, modelSettings }: ModelRequest): KeeperRequest {
  const settings = [fields(modelSettings), ...layersOf(fields(model))]
  const setting = (...names: string[]) =>
    settings.flatMap((each) => names.map((name) => each[name])).find((value) => value !== undefined)
  const listed = fields(setting('profile')).maxInputTokens
  return {
    format: 'langchain',
    messages: messages.map(fields).map((message) => ({ type: typeOf(message), ...sentFields(message) })),
    window: typeof listed === 'number' ? listed : undefined,
    body: {
      model: string(setting('model', 'modelName')),
      system: systemMessage.content,
      tools: tools.map(definitionOf),
      max_tokens: setting('maxTokens', 'maxOutputTokens'),
    },
  }
}

/** A model may be inside a binding, a list of fallbacks, or what `initChatModel` returns. */
function layersOf(model: Fields): Fields[] {
  const inner = model.bound ?? model.runnable ?? model._defaultConfig
  return [model, ...(inner ? layersOf(fields(inner)) : [])]
}
