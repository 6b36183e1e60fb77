import { fields, parseJson } from '../../src/formats/json.js'
import type { Usage } from '../../src/observer/model.js'

const count = (value: unknown) => (typeof value === 'number' ? value : 0)

/** The usage that a Claude Code, Codex or pi transcript itself records, reply by reply. */
export function billedIn(lines: readonly string[]): Usage[] {
  const replies = new Map<unknown, Usage>()
  for (const [index, line] of lines.entries()) {
    if (!line.includes('usage"')) continue
    const { message, payload } = fields(parseJson(line))
    const { id = index, usage } = fields(message)
    const { last_token_usage: last, total_token_usage: total } = fields(fields(payload).info)
    // Claude Code repeats a reply's usage on each of its rows, and Codex repeats its last count.
    if (usage) {
      const used = fields(usage)
      replies.set(id, {
        input: count(used.input_tokens ?? used.input),
        output: count(used.output_tokens ?? used.output),
        cacheRead: count(used.cache_read_input_tokens ?? used.cacheRead),
        cacheWrite: count(used.cache_creation_input_tokens ?? used.cacheWrite),
      })
    } else if (last) {
      const { input_tokens: input, cached_input_tokens: cached, output_tokens: output } = fields(last)
      replies.set(JSON.stringify(total), {
        input: count(input) - count(cached),
        cacheRead: count(cached),
        output: count(output),
      })
    }
  }
  return [...replies.values()]
}
