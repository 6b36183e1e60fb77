import { callsOf, inputOf, type Message } from '../message.js'

const START = Date.UTC(2025, 2, 14)
const uuidOf = (index: number) => `00000000-0000-4000-8000-${String(index).padStart(12, '0')}`

function contentOf(message: Message): unknown {
  const { role, content } = message
  if (role === 'tool') return [{ type: 'tool_result', tool_use_id: message.tool_call_id, content }]
  if (role !== 'assistant') return content
  return [
    ...(content ? [{ type: 'text', text: content }] : []),
    ...callsOf(message).map((call) => ({
      type: 'tool_use',
      id: call.id,
      name: call.function.name,
      input: inputOf(call),
    })),
  ]
}

function recordOf(message: Message, index: number): object {
  const role = message.role === 'assistant' ? 'assistant' : 'user'
  return {
    type: role,
    uuid: uuidOf(index),
    parentUuid: index === 0 ? null : uuidOf(index - 1),
    isSidechain: false,
    cwd: '/project',
    gitBranch: 'main',
    timestamp: new Date(START + index * 5000).toISOString(),
    message: { role, content: contentOf(message) },
  }
}

/** A transcript in Claude Code's format, of whole turns. */
export function transcriptOf(turns: Iterable<Message[]>, bytes: number): string {
  const lines: string[] = []
  let size = 0
  for (const turn of turns) {
    for (const message of turn) {
      const line = `${JSON.stringify(recordOf(message, lines.length))}\n`
      lines.push(line)
      size += Buffer.byteLength(line)
    }
    if (size >= bytes) break
  }
  return lines.join('')
}
