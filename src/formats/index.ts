export { FORMAT_NAMES, type FormatName } from './format-name.js'
export { type ParsedText, parseText } from './parse-text.js'
export { readConversation } from './read-conversation.js'
export type { Source } from './source.js'
