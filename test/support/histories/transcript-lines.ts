import { expect } from 'vitest'
import type { Entry } from '../../../src/core/conversation/entry.js'
import { type FormatName, readConversation } from '../../../src/formats/index.js'
import { strictProviderFaults } from '../strict-provider/index.js'

/** Reads a transcript, checks that it is recognised and converts to valid messages, and gives a line for each entry. */
export function transcriptLines(format: FormatName, input: unknown): string[] {
  const source = readConversation(input)
  expect(source.format).toBe(format)
  expect(strictProviderFaults('anthropic', source.messages)).toEqual([])
  return source.entries.map((entry) => describe(entry).filter(Boolean).join(' '))
}

function describe(entry: Entry): unknown[] {
  switch (entry.kind) {
    case 'human':
      return [
        `${entry.channel}:`,
        entry.command,
        entry.question,
        entry.text,
        entry.attachments && `+${entry.attachments.length}`,
      ]
    case 'host':
      return ['host', entry.topic, entry.jobId, entry.status]
    case 'call':
      return [entry.byHuman && 'human', 'call', entry.name]
    case 'result':
      return ['result', entry.outcome, entry.jobId]
    case 'place':
      return ['place', entry.folder, entry.branch, entry.pullRequest]
    default:
      return [`${entry.kind}:`, entry.text]
  }
}
