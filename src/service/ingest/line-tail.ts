import { createHash } from 'node:crypto'
import { closeSync, createReadStream, openSync, readSync, statSync } from 'node:fs'
import { type Fields, isTooDeep } from '../../formats/json.js'
import { parseJsonLines } from '../../formats/json-lines.js'
import { assertReadable } from '../../formats/parse-text.js'
import type { Mark, Reading } from './feed.js'

const NEWLINE = 0x0a
const CHUNK_BYTES = 2 ** 20
const MARKED_BYTES = 1024

function markAt(file: string, offset: number): Mark {
  const bytes = Buffer.alloc(Math.min(offset, MARKED_BYTES))
  const descriptor = openSync(file, 'r')
  try {
    readSync(descriptor, bytes, 0, bytes.length, offset - bytes.length)
  } finally {
    closeSync(descriptor)
  }
  return { offset, hash: createHash('sha256').update(bytes).digest('base64url').slice(0, 16) }
}

export const stillHas = (file: string, { offset, hash }: Mark): boolean => markAt(file, offset).hash === hash

/** Follows a JSON Lines file. It decodes only whole lines, so a character split between two writes does no harm. */
export class LineTail {
  mark: Mark | undefined
  /** The number of the last line, while it is half written. */
  unfinishedLine: number | undefined
  #offset = 0
  #line = 1
  #seen: { ino: number; size: number; mtimeMs: number } | undefined

  constructor(private readonly file: string) {}

  /** How many bytes have been read. */
  get offset(): number {
    return this.#offset
  }

  /** Whether the file changed other than at its end, so that it has to be read from the start. */
  isRewritten(): boolean {
    if (!this.#seen || !this.mark) return false
    const { ino, size, mtimeMs } = statSync(this.file)
    const isEditedInPlace = size === this.#seen.size && mtimeMs !== this.#seen.mtimeMs
    return ino !== this.#seen.ino || isEditedInPlace || !stillHas(this.file, this.mark)
  }

  /** Hands over the records written since the last call, and returns the lines that it skipped. */
  async read(take: (record: Fields) => void, signal?: AbortSignal): Promise<Reading['skipped']> {
    const skipped: Reading['skipped'] = []
    this.#seen = statSync(this.file)
    const range = { start: this.#offset, end: this.#seen.size - 1, highWaterMark: CHUNK_BYTES, signal }
    const chunks: AsyncIterable<Buffer> | Buffer[] = range.start <= range.end ? createReadStream(this.file, range) : []
    let unfinished: Buffer[] = []
    for await (const chunk of chunks) {
      let start = 0
      for (let end = chunk.indexOf(NEWLINE) + 1; end > 0; end = chunk.indexOf(NEWLINE, start) + 1) {
        const rest = chunk.subarray(start, end)
        const line = unfinished.length === 0 ? rest : Buffer.concat([...unfinished, rest])
        const reason = this.#parse(line, take)
        if (reason) skipped.push({ line: this.#line, reason, offset: this.#offset })
        this.#offset += line.length
        this.#line++
        unfinished = []
        start = end
      }
      unfinished.push(chunk.subarray(start))
      assertReadable(
        unfinished.reduce((bytes, { length }) => bytes + length, 0),
        `Line ${this.#line}`,
      )
    }
    // A last line that parses lacks only its newline. Any other waits for the rest.
    const last = Buffer.concat(unfinished)
    this.unfinishedLine = this.#parse(last, take) === undefined ? undefined : this.#line
    if (this.unfinishedLine === undefined) this.#offset += last.length
    this.mark = markAt(this.file, this.#offset)
    return skipped
  }

  /** Returns why the line is no use, if it is not. */
  #parse(line: Buffer, take: (record: Fields) => void): string | undefined {
    const { records, skipped } = parseJsonLines(line.toString('utf8').replace(/^\uFEFF/, ''))
    if (skipped.length > 0) return 'not a JSON object'
    if (records.some((record) => isTooDeep(record))) return 'nested too deeply'
    records.forEach(take)
    return undefined
  }
}
