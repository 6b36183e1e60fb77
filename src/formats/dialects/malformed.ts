import { type Fields, isFields } from '../json.js'

export function badRole({ role }: Fields, roles: readonly string[]): string | undefined {
  if (typeof role !== 'string') return 'has no role'
  return roles.includes(role) ? undefined : `has the unknown role ${JSON.stringify(role.slice(0, 40))}`
}

export function badContent(content: unknown): string | undefined {
  if (typeof content === 'string') return undefined
  if (!Array.isArray(content)) return 'has no content that is a string or a list'
  if (!content.every(isFields)) return 'has a content block that is not an object'
  const isTextless = ({ type, text }: Fields) =>
    (type === 'text' || type === 'input_text' || type === 'output_text') && typeof text !== 'string'
  return content.some(isTextless) ? 'has a text block without text' : undefined
}
