import { figure, print, table } from '../markdown.js'
import { measureOverhead } from './overhead.js'
import { measureStreams } from './streams.js'

const TOKENS = 200_000
const STREAMS = 200
const STREAM_TOKENS = 20_000

const CASES = [
  { name: 'Below the trigger', args: ['--window', '1000k'], status: 'unchanged' },
  { name: 'Applying a cut', args: ['--window', '200k'], status: 'applied' },
]

const megabytes = (bytes: number) => figure(bytes / 2 ** 20)

export async function reportProxy(): Promise<void> {
  const rows: string[][] = []
  for (const { name, args, status } of CASES) {
    const { bytes, median, fastest, firstSight } = await measureOverhead(TOKENS, args, status)
    const ratios = [median, fastest].map(({ parse, direct, proxied }) => `${figure((proxied - direct) / parse)}x`)
    const times = [median.parse, median.proxied - median.direct].map(figure)
    rows.push([name, megabytes(bytes), ...times, ...ratios, figure(firstSight)])
  }
  print(
    `## What the proxy adds to a request of ${figure(TOKENS)} tokens`,
    table(
      ['Case', 'Body, MB', 'JSON.parse, ms', 'Added, ms', 'Added / parse', 'Of the fastest', 'First sight, ms'],
      rows,
    ),
  )

  const points = await measureStreams(STREAMS, STREAM_TOKENS)
  print(
    `## Its memory under ${STREAMS} streams at once, each from a request of ${figure(STREAM_TOKENS)} tokens`,
    table(
      ['When', 'Relayed, MB', 'Heap and buffers, MB', 'Resident, MB'],
      points.map(({ when, received, memory: { heapUsed, external, rss } }) => [
        when,
        ...[received, heapUsed + external, rss].map(megabytes),
      ]),
    ),
  )
}
