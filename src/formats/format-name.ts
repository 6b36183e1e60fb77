export const API_FORMATS = ['openai-chat', 'openai-responses', 'anthropic', 'gemini', 'ai-sdk', 'langchain'] as const
export const HOST_FORMATS = ['claude-code', 'codex', 'opencode', 'pi', 'gemini-cli'] as const
export const FORMAT_NAMES = [...API_FORMATS, ...HOST_FORMATS] as const

export type ApiFormat = (typeof API_FORMATS)[number]
export type HostFormat = (typeof HOST_FORMATS)[number]
export type FormatName = ApiFormat | HostFormat

export const isHostFormat = (name: FormatName): name is HostFormat => HOST_FORMATS.some((each) => each === name)
