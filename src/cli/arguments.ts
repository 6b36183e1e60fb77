import { InvalidArgumentError, Option } from 'commander'

export function tokenCount(value: string): number {
  const [, digits, thousands] = /^(\d{1,3}(?:[,_]\d{3}){1,2}|\d{1,9})(k?)$/i.exec(value) ?? []
  const count = Number(digits?.replace(/[,_]/g, '')) * (thousands ? 1000 : 1)
  if (!(count > 0)) throw new InvalidArgumentError('Give a whole number of tokens above 0, such as 8000 or 8k.')
  return count
}

export const CONVERSATION_HELP = 'its id, or the start of it (default: the last active, in this project if any)'

export const conversationOption = () => new Option('-c, --conversation <id>', CONVERSATION_HELP)

export const maxTokensOption = () =>
  new Option('--max-tokens <tokens>', 'the size of a page (default: 2000)').argParser(tokenCount)

export const cursorOption = () => new Option('--cursor <cursor>', 'continue from the page before')

export interface PageFlags {
  conversation?: string
  maxTokens?: number
  cursor?: string
  json?: true
}
