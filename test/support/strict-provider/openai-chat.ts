import { type Checker, edited, items, type Json, object, unchangedPrefix } from './wire.js'

const ROLES = ['system', 'developer', 'user', 'assistant', 'tool', 'function']

const calls = (messages: Json[]) => messages.flatMap((message) => items(message.tool_calls))

export const checkOpenAiChat: Checker = (messages, original) => {
  const faults: string[] = []
  let owed = new Set<unknown>()
  for (const [index, message] of messages.entries()) {
    if (!ROLES.includes(String(message.role))) faults.push(`role: unknown at ${index}`)
    if (message.role === 'tool') {
      if (!owed.delete(message.tool_call_id)) faults.push(`C1: tool message answers no call at ${index}`)
      continue
    }
    if (owed.size > 0) faults.push(`C2: calls are not followed by tool messages at ${index}`)
    owed = new Set(calls([message]).map(({ id }) => id))
    if (calls([message]).some((call) => call.function && typeof object(call.function).arguments !== 'string')) {
      faults.push(`C3: arguments are not a string at ${index}`)
    }
    if (!message.content && owed.size === 0 && !message.function_call && !message.refusal)
      faults.push(`content: empty at ${index}`)
  }
  if (owed.size > 0) faults.push('C2: the last calls are not followed by tool messages')
  return original ? [...faults, ...reasoningFaults(messages, original)] : faults
}

function reasoningFaults(messages: Json[], original: Json[]): string[] {
  const faults = edited(calls(messages), calls(original), ({ id }) => id).map((id) => `C3: call ${id} was modified`)
  const reasoned = new Set(calls(original.filter((message) => message.reasoning_content)).map(({ id }) => id))
  const intact = unchangedPrefix(messages, original)
  for (const [index, message] of messages.entries()) {
    if (!message.reasoning_content && calls([message]).some(({ id }) => reasoned.has(id)))
      faults.push(`C4: reasoning_content is missing at ${index}`)
    const isSigned = items(message.reasoning_details).some(
      ({ signature, format }) => signature && String(format).startsWith('anthropic'),
    )
    if (isSigned && index >= intact) faults.push(`C4: signed reasoning follows a changed prefix at ${index}`)
  }
  return faults
}
