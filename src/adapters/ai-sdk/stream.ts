export interface StreamPart {
  type: string
}

const PREAMBLE = new Set(['stream-start', 'response-metadata', 'raw'])

/** A stream that has been read up to its first content, since a provider may tell of an overflow only there. */
export interface Opened<Part> {
  read: Part[]
  reader: ReadableStreamDefaultReader<Part>
}

export async function open<Part extends StreamPart>(stream: ReadableStream<Part>): Promise<Opened<Part>> {
  const [read, reader] = [[] as Part[], stream.getReader()]
  for (;;) {
    const { done, value } = await reader.read()
    if (!done) read.push(value)
    if (done || !PREAMBLE.has(value.type)) return { read, reader }
  }
}

/** The whole stream again, each part through `change`. `end` runs, maybe twice, however the stream ends. */
export function resume<Part>(
  { read, reader }: Opened<Part>,
  change: (part: Part) => Promise<Part>,
  end: () => Promise<unknown>,
): ReadableStream<Part> {
  let isCancelled = false
  return new ReadableStream({
    async pull(controller) {
      try {
        const part = read.shift() ?? (await reader.read()).value
        const changed = part ? await change(part) : void (await end())
        if (isCancelled) return
        if (changed) controller.enqueue(changed)
        else controller.close()
      } catch (error) {
        await end()
        throw error
      }
    },
    async cancel(reason) {
      isCancelled = true
      await Promise.all([reader.cancel(reason), end()])
    },
  })
}
