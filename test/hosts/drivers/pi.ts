import { DUMMY_KEY } from '../harness/sandbox.js'
import { type Driver, inBackground, WINDOW } from './driver.js'

const shell = (command: string) => ({ calls: [{ name: 'bash', input: { command } }] })

export const pi = {
  host: 'pi',
  configure(box, url) {
    const models = [{ id: 'main', contextWindow: WINDOW, maxTokens: 16_000, reasoning: true }]
    box.write('.pi/agent/models.json', {
      providers: { mock: { baseUrl: url, api: 'anthropic-messages', apiKey: DUMMY_KEY, models } },
    })
    // pi declines to compact a session that is smaller than what it would keep.
    box.write('.pi/agent/settings.json', { compaction: { keepRecentTokens: 1 }, retry: { enabled: false } })
  },
  async start(box, resumedId, flags: string[] = []) {
    const resume = resumedId ? ['--session', resumedId] : []
    const host = box.startHost(['--mode', 'rpc', '--provider', 'mock', '--model', 'main', ...resume, ...flags])
    let calls = 0
    async function ask(type: string, fields = {}) {
      const id = String(++calls)
      host.send({ id, type, ...fields })
      const { success, data, error } = await host.waitFor((event) => event.type === 'response' && event.id === id)
      if (!success) throw new Error(error)
      return data
    }
    async function say(message: string) {
      const from = host.events.length
      const { disposition } = await ask('prompt', { message })
      if (disposition === 'started') await host.waitFor(({ type }) => type === 'agent_settled', from)
    }
    const { sessionId, sessionFile } = await ask('get_state')
    return {
      sessionId,
      ask,
      transcripts: () => [sessionFile],
      say,
      queue: (message) => ask('prompt', { message, streamingBehavior: 'steer' }),
      compact: () => ask('compact'),
      compactNow: (args) => say(`/compact-now ${args}`),
      shown: () => host.events.flatMap(({ method, message }) => (method === 'notify' ? [message] : [])).join('\n'),
      compactions: () => host.events.filter(({ type, result }) => type === 'compaction_end' && result).length,
      quit: async (signal) => void (await (signal ? host.stop(signal) : host.finish())),
    }
  },
  shell,
  job: (command) => shell(inBackground(command)),
  tool: (name, input) => ({ calls: [{ name: `threadkeep_${name}`, input }] }),
  isSummaryRequest: ({ text }) => text.includes('context summarization assistant'),
} satisfies Driver
