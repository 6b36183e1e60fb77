import type { Entry } from '../../src/core/conversation/entry.js'
import { assistant, type Message, toolCall, toolResult, user } from '../message.js'

/**
 * The turns of a log, each opened by the human's words, in the form that every contender reads. What a host added is
 * left out: in the user's role it would pass for the human's words.
 */
export function turnsOf(entries: readonly Entry[]): Message[][] {
  const turns: Message[][] = []
  const awaited = new Map<string, Message>()
  for (const [index, entry] of entries.entries()) {
    const turn = turns.at(-1)
    if (entry.kind === 'human') {
      const text = [entry.command, entry.text].filter(Boolean).join(' ')
      if (text.trim()) turns.push([user(text)])
    } else if (entry.kind === 'agent') {
      turn?.push(assistant(entry.text))
    } else if (entry.kind === 'call') {
      // Some sources use an id twice.
      const id = `call_${index}`
      const narration = turn?.at(-1)?.role === 'assistant' ? turn.pop()?.content : undefined
      const result = toolResult(id, '(no output)')
      awaited.set(entry.id, result)
      turn?.push(assistant(narration ?? '', [toolCall(id, entry.name, entry.input)]), result)
    } else if (entry.kind === 'result') {
      const result = awaited.get(entry.callId)
      if (result && entry.text) result.content = entry.text
    }
  }
  return turns
}
