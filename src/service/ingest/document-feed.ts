import { readFile, stat } from 'node:fs/promises'
import type { HostFormat } from '../../formats/format-name.js'
import { parseText, readConversation } from '../../formats/index.js'
import { isFields, isTooDeep } from '../../formats/json.js'
import { assertReadable } from '../../formats/parse-text.js'
import { READERS } from '../../formats/transcripts/read-transcript.js'
import { recogniseHost } from '../../formats/transcripts/recognise-host.js'
import type { LogRecord } from '../../store/store.js'
import { type Change, type Feed, fileStamp, type Reading, readingOf } from './feed.js'

function readHostRecords(format: HostFormat, records: readonly unknown[]): Reading {
  const reader = new READERS[format]()
  for (const record of records) if (isFields(record)) reader.push(record)
  return readingOf(format, reader)
}

function readMessages(value: unknown): Reading {
  const { format, model, messages, entries } = readConversation(value)
  const records = messages.map((message): LogRecord => ({ message, entries: [] }))
  for (const { message, ...draft } of entries) records[message]?.entries.push(draft)
  return { format, about: {}, model, keep: 0, records, skipped: [] }
}

/** A file that is read whole each time that it changes: a host's JSON document, or a provider's messages. */
export class DocumentFeed implements Feed {
  #last: { stamp: string; reading: Reading } | undefined

  constructor(readonly source: string) {}

  stamp(): string {
    return fileStamp(this.source)
  }

  async read(): Promise<Reading> {
    const stamp = this.stamp()
    if (this.#last?.stamp === stamp) return this.#last.reading
    assertReadable((await stat(this.source)).size)
    const { value, skipped } = parseText(await readFile(this.source, 'utf8'))
    const records = Array.isArray(value) ? value : [value]
    const host = isTooDeep(value) ? undefined : recogniseHost(records)
    const reading = host ? readHostRecords(host, records) : readMessages(value)
    this.#last = { stamp, reading: { ...reading, keep: reading.records.length, records: [] } }
    return { ...reading, skipped }
  }

  changeSince(): Change {
    return 'replaced'
  }
}
