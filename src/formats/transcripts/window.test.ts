import { describe, expect, it } from 'vitest'
import { ClaudeCodeReader } from './claude-code/reader.js'
import { CodexReader } from './codex/reader.js'

describe("a host's window", () => {
  it('is the one that Codex records', () => {
    const reader = new CodexReader()
    reader.push({ type: 'event_msg', payload: { type: 'token_count', info: { model_context_window: 258_400 } } })
    expect(reader.about.window).toBe(258_400)
  })

  it('is the usual one in Claude Code, until a context has outgrown it', () => {
    const windowAfter = (model: string, ...sizes: number[]) => {
      const reader = new ClaudeCodeReader()
      for (const input_tokens of sizes)
        reader.push({ type: 'assistant', message: { model, content: [], usage: { input_tokens } } })
      return reader.about.window
    }
    expect(windowAfter('claude-opus-4-6', 150_000)).toBe(200_000)
    expect(windowAfter('claude-opus-4-6', 300_000, 150_000)).toBeUndefined()
    expect(windowAfter('claude-opus-4-7', 150_000)).toBeUndefined()
  })
})
