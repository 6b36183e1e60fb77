import { type Fields, fields, isFields, objects } from '../../formats/json.js'

const MARKS = new Set(['cache_control', 'cacheControl', 'cachePoint', 'prompt_cache_breakpoint'])
const HOLDERS = new Set(['content', 'output', 'value', 'providerOptions', 'anthropic', 'bedrock', 'openrouter'])

/** Clients move their markers on with each request. Those left in a cut would add up past the provider's limit. */
export function withoutCacheMarks(message: Fields): Fields {
  const kept = Object.entries(message).filter(([key]) => !MARKS.has(key))
  const isData = message.type === 'json' || message.type === 'error-json'
  return Object.fromEntries(kept.map(([key, value]) => [key, HOLDERS.has(key) && !isData ? within(value) : value]))
}

function within(value: unknown): unknown {
  if (!Array.isArray(value)) return isFields(value) ? withoutCacheMarks(value) : value
  // Bedrock's marker is a block of its own.
  return value.filter((each) => !(isFields(each) && 'cachePoint' in each)).map(within)
}

/** Where a cut takes in the client's last message, its marker moves to the cut's end, or nothing would be cached. */
export function withMarkOf(original: Fields, message: Fields): Fields {
  const marked = [objects(original.content).at(-1), original].map(markOn).find((mark) => mark !== undefined)
  const blocks =
    typeof message.content === 'string' ? [{ type: 'text', text: message.content }] : objects(message.content)
  const last = blocks.at(-1)
  return marked && last ? { ...message, content: blocks.with(-1, { ...last, ...marked }) } : message
}

function markOn({ cache_control, providerOptions }: Fields = {}): Fields | undefined {
  if (cache_control) return { cache_control }
  const { cacheControl } = fields(fields(providerOptions).anthropic)
  return cacheControl ? { providerOptions: { anthropic: { cacheControl } } } : undefined
}
