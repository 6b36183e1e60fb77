import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { figure, print, table } from '../markdown.js'
import { median } from '../numbers.js'
import { growingTranscript } from './growing-transcript.js'
import { timeIngest } from './ingest.js'
import { IDLE_SECONDS, OLD_TRANSCRIPTS, timeWatcher } from './watcher.js'

const MEGABYTES = [1, 100]

export async function reportWatch(): Promise<void> {
  print('## Watch', "One prompt is appended to a generated transcript in Claude Code's format. The store is on disk.")
  const folder = mkdtempSync(join(tmpdir(), 'threadkeep-bench-'))
  try {
    const transcripts = MEGABYTES.map((size) => growingTranscript(join(folder, `${size}`), size * 1e6))
    const ingest = await timeIngest(transcripts)
    const rows: string[][] = []
    for (const [index, transcript] of transcripts.entries()) {
      const { delays, idleShare } = await timeWatcher(transcript)
      const { first = Number.NaN, append = Number.NaN } = ingest[index] ?? {}
      const cells = [first / 1000, append, append / (ingest[0]?.append ?? 0), median(delays), Math.max(...delays)]
      rows.push([
        `${MEGABYTES[index]} MB`,
        ...cells.map(figure),
        idleShare === undefined ? 'needs Linux' : `${figure(idleShare * 100)}%`,
      ])
    }
    print(
      table(
        [
          'History',
          'First ingest, s',
          'Ingest of an append, ms',
          'x 1 MB',
          'To the document, ms',
          'Slowest',
          'Idle CPU',
        ],
        rows,
      ),
      `Medians. The last three are of \`threadkeep watch\`, with ${figure(OLD_TRANSCRIPTS)} old transcripts beside the live one. Idle CPU is its share of a core over ${IDLE_SECONDS} s.`,
    )
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
