import type { RequestListener } from 'node:http'
import { text } from 'node:stream/consumers'
import { setTimeout } from 'node:timers/promises'
import { median } from '../numbers.js'
import { agentTurns, historyOf } from '../speed/histories.js'
import { withRig } from './rig.js'

const WARM_UPS = 20
const SAMPLES = 80
/** The model's and the tools' time, in which the proxy stores the turn. */
const PAUSE_MS = 30

const REPLY = JSON.stringify({ choices: [{ message: { role: 'assistant', content: 'Done.' } }] })
const answer: RequestListener = (_, response) => response.setHeader('content-type', 'application/json').end(REPLY)

type Times = Record<'parse' | 'direct' | 'proxied', number>

/** In milliseconds. */
export interface Overhead {
  bytes: number
  median: Times
  /** A busy machine disturbs these least. */
  fastest: Times
  /** The one request that brought the whole history. */
  firstSight: number
}

/** Times a growing conversation straight to the upstream and through the proxy, in turn. */
export function measureOverhead(tokens: number, args: string[], status: string): Promise<Overhead> {
  const messages = historyOf(agentTurns(), tokens)
  return withRig(args, answer, async ({ post }) => {
    async function time(to: 'upstream' | 'proxy', body: Buffer, expected?: string): Promise<number> {
      await setTimeout(PAUSE_MS)
      const start = performance.now()
      const response = await post(to, body)
      await text(response)
      const took = performance.now() - start
      const did = response.headers['x-threadkeep-status']
      if (expected && did !== expected) throw new Error(`The proxy's status was ${did}, not ${expected}.`)
      return took
    }

    const bodyNow = () => Buffer.from(JSON.stringify({ model: 'bench', messages }))
    await time('proxy', Buffer.from(JSON.stringify({ model: 'bench', messages: [{ role: 'user', content: 'Hi.' }] })))
    messages.push({ role: 'user', content: 'Go on.' })
    const firstSight = await time('proxy', bodyNow())
    await setTimeout(1000)
    const samples: Times[] = []
    for (let turn = 0; turn < WARM_UPS + SAMPLES; turn++) {
      messages.push({ role: 'assistant', content: `Step ${turn} is done.` }, { role: 'user', content: 'Go on.' })
      const body = bodyNow()
      const json = body.toString()
      await setTimeout(PAUSE_MS)
      const start = performance.now()
      JSON.parse(json)
      const parse = performance.now() - start
      samples.push({ parse, direct: await time('upstream', body), proxied: await time('proxy', body, status) })
    }
    const by = (pick: (times: number[]) => number): Times => {
      const of = (key: keyof Times) => pick(samples.slice(WARM_UPS).map((sample) => sample[key]))
      return { parse: of('parse'), direct: of('direct'), proxied: of('proxied') }
    }
    return { bytes: bodyNow().length, median: by(median), fastest: by((times) => Math.min(...times)), firstSight }
  })
}
