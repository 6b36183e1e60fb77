import { open } from 'node:fs/promises'
import { isFields, parseJson } from '../../formats/json.js'
import { DocumentFeed } from './document-feed.js'
import { type Change, type Feed, fileStamp, type Mark, type Reading } from './feed.js'
import { LinesFeed } from './lines-feed.js'

const HEAD_BYTES = 2 ** 16

/** A name is not enough: a `.jsonl` file may have been pretty-printed, and JSON Lines may have any name. */
async function opensAsLines(file: string): Promise<boolean> {
  const handle = await open(file)
  const { buffer, bytesRead } = await handle.read({ buffer: Buffer.alloc(HEAD_BYTES) }).finally(() => handle.close())
  const [first = '', second] = buffer.toString('utf8', 0, bytesRead).trimStart().split('\n', 2)
  if (file.endsWith('.jsonl')) return first.trim() !== '{' && !first.startsWith('[')
  return Boolean(second) && isFields(parseJson(first))
}

/** Any file with a conversation in it: followed line by line where it is a host's JSON Lines, and otherwise read whole. */
export class FileFeed implements Feed {
  #lines: LinesFeed
  #document: DocumentFeed
  #chosen: Feed | undefined

  constructor(readonly source: string) {
    this.#lines = new LinesFeed(source)
    this.#document = new DocumentFeed(source)
  }

  stamp(): string {
    return fileStamp(this.source)
  }

  async read(signal?: AbortSignal): Promise<Reading | undefined> {
    if (this.#chosen === this.#lines) return this.#lines.read(signal)
    const isLines = await opensAsLines(this.source)
    const lines = isLines ? await this.#lines.read(signal) : undefined
    if (isLines && !lines && this.#lines.hasOnlyBookkeeping) return undefined
    const reading = lines ?? (await this.#document.read())
    this.#chosen = lines ? this.#lines : this.#document
    return reading
  }

  changeSince(mark: Mark | undefined): Change {
    return (this.#chosen ?? this.#document).changeSince(mark)
  }
}
