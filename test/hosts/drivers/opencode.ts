import { join } from 'node:path'
import { createParser } from 'eventsource-parser'
import type { HostEvent } from '../harness/running.js'
import { DUMMY_KEY, type Sandbox } from '../harness/sandbox.js'
import { type Agent, type Driver, inBackground, WINDOW } from './driver.js'

const MODEL = { providerID: 'mock', modelID: 'main' }

const shell = (command: string) => ({ calls: [{ name: 'bash', input: { command } }] })

export const databaseIn = (box: Sandbox) => join(box.home, '.local/share/opencode/opencode.db')

export interface OpenCodeAgent extends Agent {
  /** Any call of its HTTP API. */
  call(path: string, body?: unknown): Promise<HostEvent>
  events: HostEvent[]
}

export const opencode = {
  host: 'opencode',
  configure(box, url) {
    const models = { main: { reasoning: true, limit: { context: WINDOW, output: 16_000 } } }
    box.write('.config/opencode/opencode.json', {
      model: 'mock/main',
      provider: { mock: { npm: '@ai-sdk/anthropic', options: { baseURL: `${url}/v1`, apiKey: DUMMY_KEY }, models } },
      enabled_providers: ['mock'],
      agent: { title: { disable: true } },
      permission: { '*': 'allow' },
      share: 'disabled',
      snapshot: false,
    })
  },
  async start(box, resumedId): Promise<OpenCodeAgent> {
    const host = box.startHost(['serve', '--port', '0'])
    const [url] = await host.waitForText(/http:\/\/127\.0\.0\.1:\d+/)
    async function call(path: string, body?: unknown) {
      const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) }
      const response = await fetch(url + path, body === undefined ? {} : post)
      if (!response.ok) throw new Error(`${path}: ${await response.text()}\n${host.output.stderr}`)
      return response.status === 204 ? undefined : response.json()
    }
    const events = await follow(`${url}/event`)
    const sessionId = resumedId ?? (await call('/session', {})).id
    const session = `/session/${sessionId}`
    const replies: string[] = []
    async function turn(path: string, body: unknown) {
      const { info, parts } = await call(session + path, body)
      if (info.error) throw new Error(JSON.stringify(info.error))
      if (info.providerID === 'threadkeep' && !info.summary) replies.push(...parts.map(({ text }: HostEvent) => text))
    }
    const eventsOf = (type: string) => events.filter((each) => each.type === type).map(({ properties }) => properties)
    return {
      sessionId,
      call,
      events,
      transcripts: () => ['', '-wal', '-shm'].map((suffix) => databaseIn(box) + suffix),
      say: (text) => turn('/message', { parts: [{ type: 'text', text }] }),
      queue: (text) => call(`${session}/message`, { noReply: true, parts: [{ type: 'text', text }] }),
      compact: () => call(`${session}/summarize`, MODEL),
      compactNow: (args) => turn('/command', { command: 'compact-now', arguments: args }),
      shown: () => [...eventsOf('tui.toast.show').map(({ message }) => message), ...replies].join('\n'),
      compactions() {
        const own = events.filter(({ properties }) => properties.sessionID === sessionId)
        // A message that is sent before the session is idle again may go unanswered.
        const idle = own.findLastIndex(({ type }) => type === 'session.idle')
        return own.filter(({ type }, at) => type === 'session.compacted' && at < idle).length
      },
      quit: (signal) => host.stop(signal ?? 'SIGTERM'),
    }
  },
  shell,
  job: (command) => shell(inBackground(command)),
  tool: (name, input) => ({ calls: [{ name: `threadkeep_${name}`, input }] }),
  isSummaryRequest: ({ text }) => text.includes('context summarization agent'),
} satisfies Driver

/** A list that grows with the server's events, until it goes. */
async function follow(url: string): Promise<HostEvent[]> {
  const events: HostEvent[] = []
  const parser = createParser({ onEvent: ({ data }) => events.push(JSON.parse(data)) })
  const { body } = await fetch(url)
  const sink = new WritableStream<string>({ write: (text) => parser.feed(text) })
  body
    ?.pipeThrough(new TextDecoderStream())
    .pipeTo(sink)
    .catch(() => {})
  return events
}
