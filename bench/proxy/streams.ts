import { once } from 'node:events'
import type { RequestListener, ServerResponse } from 'node:http'
import { finished } from 'node:stream/promises'
import { setTimeout } from 'node:timers/promises'
import { agentTurns, historyOf } from '../speed/histories.js'
import { withRig } from './rig.js'

const ROUNDS = 4
const WRITES_A_ROUND = 40
const EVENT = `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content: 'word '.repeat(40) } }] })}\n\n`
const WRITE = EVENT.repeat(50)

export interface MemoryPoint {
  when: string
  /** Bytes that the clients have received. */
  received: number
  memory: NodeJS.MemoryUsage
}

/** Holds `count` streams open at once, each of a conversation of its own, and notes the proxy's memory as they run. */
export function measureStreams(count: number, tokens: number): Promise<MemoryPoint[]> {
  const history = historyOf(agentTurns(), tokens)
  const streams: ServerResponse[] = []
  let sent = 0
  const write = (stream: ServerResponse, text: string) => {
    sent += text.length
    return stream.write(text) || once(stream, 'drain')
  }
  const answer: RequestListener = (_, response) => {
    streams.push(response.setHeader('content-type', 'text/event-stream'))
    write(response, EVENT)
  }

  return withRig(['--window', '1000k'], answer, async ({ post, memory }) => {
    const points: MemoryPoint[] = []
    let received = 0
    async function note(when: string) {
      const deadline = Date.now() + 60_000
      while (received < sent && Date.now() < deadline) await setTimeout(10)
      if (received !== sent) throw new Error(`${sent} bytes were sent, and ${received} arrived.`)
      points.push({ when, received, memory: await memory() })
    }

    await note('Idle')
    const replies = await Promise.all(
      Array.from({ length: count }, async (_, index) => {
        const messages = [{ role: 'user', content: `This is job ${index}.` }, ...history.slice(1)]
        const reply = await post('proxy', Buffer.from(JSON.stringify({ model: 'bench', stream: true, messages })))
        return reply.on('data', (chunk) => {
          received += chunk.length
        })
      }),
    )
    await note(`${streams.length} streams open`)
    for (let round = 1; round <= ROUNDS; round++) {
      for (let each = 0; each < WRITES_A_ROUND; each++) await Promise.all(streams.map((stream) => write(stream, WRITE)))
      await note(`${(100 * round) / ROUNDS}% streamed`)
    }
    for (const stream of streams) stream.end()
    await Promise.all(replies.map((reply) => finished(reply)))
    return points
  })
}
