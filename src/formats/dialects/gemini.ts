import { type Fields, isFields, objects } from '../json.js'
import { readGeminiPart } from './gemini-parts.js'
import { fault, type Grammar, holds, type Parsed, type Role } from './grammar.js'
import { badRole } from './malformed.js'

function role({ role }: Fields): Role {
  if (role === 'function' || role === 'tool') return 'tool'
  return role === 'model' ? 'agent' : role === 'system' ? 'system' : 'user'
}

/**
 * Signatures are not bound to their prefix, so a tail is kept as it is. A briefing can only shorten the turn in which
 * they are checked, so a missing one is never a fault of the cut.
 */
export const gemini: Grammar = {
  role,
  parts: (message) => objects(message.parts).map(readGeminiPart),
  malformed(message) {
    if (!Array.isArray(message.parts) || !message.parts.every(isFields)) return 'has no list of parts'
    return message.role ? badRole(message, ['user', 'model', 'function', 'tool', 'system']) : undefined
  },
  userMessage: (text) => ({ role: 'user', parts: [{ text }] }),
  resultsIn: 'next-message',
  pairsByName: true,
  faults: (parsed) => parsed.flatMap((each, index) => turnFaults(each, parsed[index - 1], index)),
  unbind: (messages, start) => messages.slice(start),
}

function turnFaults({ parts }: Parsed, previous: Parsed | undefined, index: number): string[] {
  if (parts.length === 0) return [fault(index, 'is empty')]
  const misplaced = holds(parts, 'call') && (!previous || previous.role === 'agent')
  return misplaced ? [fault(index, 'is a call that follows neither a user turn nor a response')] : []
}
