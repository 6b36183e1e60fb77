import { createReplyReader, type ReplyReader } from './reply-reader.js'
import type { Reply } from './upstream-client.js'

/** A reply is held back no longer than this, since a client gives up on a silent server. */
const LONGEST_HOLD_MS = 15_000
const LARGEST_HOLD = 2 ** 20

export interface OpenedReply {
  reply: Reply
  reader: ReplyReader
  /** The whole body, from its start. The reader sees each chunk as it passes. */
  body: AsyncIterable<Buffer>
}

/** Reads a reply until it shows whether the request was taken. An overflow can follow a status of 200. */
export async function openReply(reply: Reply): Promise<OpenedReply> {
  const reader = createReplyReader(reply.statusCode, String(reply.headers['content-type']))
  const chunks: AsyncIterator<Buffer> = reply.body[Symbol.asyncIterator]()
  const held: Buffer[] = []
  let size = 0
  let failure: unknown

  async function pull(): Promise<boolean> {
    try {
      const { done, value } = await chunks.next()
      if (done) reader.end()
      else {
        reader.feed(value)
        held.push(value)
        size += value.length
      }
      return !done
    } catch (error) {
      failure = error
      return false
    }
  }

  let timer: NodeJS.Timeout | undefined
  const timeout = new Promise<false>((resolve) => {
    timer = setTimeout(resolve, LONGEST_HOLD_MS, false)
  })
  let next = pull()
  while ((await Promise.race([next, timeout])) && !reader.opening && size < LARGEST_HOLD) next = pull()
  clearTimeout(timer)

  async function* body() {
    yield* held.splice(0)
    for (; await next; next = pull()) yield* held.splice(0)
    if (failure) throw failure
  }
  return { reply, reader, body: body() }
}
