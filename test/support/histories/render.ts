import { anthropic } from './anthropic.js'
import { gemini } from './gemini.js'
import { openAiChat, openAiResponses } from './openai.js'
import type { Message } from './renderer.js'
import type { Script } from './script.js'

const RENDERERS = { 'openai-chat': openAiChat, 'openai-responses': openAiResponses, anthropic, gemini }

export type ApiFormat = keyof typeof RENDERERS
export const API_FORMATS = Object.keys(RENDERERS) as ApiFormat[]

/**
 * The script as a bare message list. A later system step belongs right before an agent step, and an agent step
 * without calls right before a user step. Give each script that is appended to one history its own `idPrefix`.
 */
export function render(script: Script, format: ApiFormat, idPrefix = 's'): Message[] {
  const renderer = RENDERERS[format]
  return script.flatMap((step, index) => {
    if (step.type === 'system') return renderer.system(step.text)
    return step.type === 'user' ? [renderer.user(step)] : renderer.agent(step, `${idPrefix}${index}`)
  })
}
