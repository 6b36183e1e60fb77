import { InputError } from '../../core/input-error.js'
import { DIALECTS } from '../dialects/index.js'
import type { Draft } from '../draft.js'
import type { FormatName, HostFormat } from '../format-name.js'
import { defined, isFields } from '../json.js'
import type { Source } from '../source.js'
import { ClaudeCodeReader } from './claude-code/reader.js'
import { CodexReader } from './codex/reader.js'
import { GeminiCliReader } from './gemini-cli/reader.js'
import { OpenCodeReader } from './opencode.js'
import { PiReader } from './pi.js'
import type { TranscriptReader } from './transcript-reader.js'
import { writeAnthropic } from './write-anthropic.js'

export const READERS: Record<HostFormat, new () => TranscriptReader> = {
  'claude-code': ClaudeCodeReader,
  codex: CodexReader,
  opencode: OpenCodeReader,
  pi: PiReader,
  'gemini-cli': GeminiCliReader,
}

export function readTranscript(records: readonly unknown[], format: HostFormat): Source {
  const reader = new READERS[format]()
  for (const record of records) if (isFields(record)) reader.push(record)
  return sourceOf(format, reader.drafts(), reader.model)
}

export function sourceOf(format: FormatName, drafts: readonly Draft[], model?: string): Source {
  const { messages, entries } = writeAnthropic(drafts)
  if (messages.length === 0)
    throw new InputError(`The ${format} transcript holds no messages of the main conversation.`)
  const wrap = (list: readonly unknown[]) => list
  return {
    format,
    dialect: DIALECTS.anthropic,
    messages,
    entries,
    overhead: 0,
    wrap,
    ...defined({ model }),
  }
}
