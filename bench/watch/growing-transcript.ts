import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { agentTurns } from '../speed/histories.js'
import { transcriptOf } from '../speed/transcript.js'

export interface GrowingTranscript {
  /** Serves as both the home and the data folder. */
  home: string
  file: string
  /** Appends a prompt, and returns words that only it has. */
  append(): string
}

export function growingTranscript(home: string, bytes: number): GrowingTranscript {
  const folder = join(home, '.claude', 'projects', 'live')
  const file = join(folder, 'session.jsonl')
  mkdirSync(folder, { recursive: true })
  writeFileSync(file, transcriptOf(agentTurns(), bytes))
  let count = 0
  const append = () => {
    const words = `ticket ${++count} next`
    const message = { role: 'user', content: `Please fix ${words}.` }
    appendFileSync(file, `${JSON.stringify({ type: 'user', message, timestamp: new Date().toISOString() })}\n`)
    return words
  }
  return { home, file, append }
}
