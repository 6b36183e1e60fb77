import { once } from 'node:events'
import { type IncomingMessage, type OutgoingHttpHeaders, request } from 'node:http'
import { text } from 'node:stream/consumers'
import { pino } from 'pino'
import { Registry } from 'prom-client'
import { onTestFinished } from 'vitest'
import { type ProxyOptions, startProxy } from '../../src/server/proxy/index.js'
import { openStore } from '../../src/store/open.js'
import { render, type Script, turn, user } from './histories/index.js'
import { type Api, type ProviderOptions, startProvider } from './provider-server/index.js'

export const PATHS: Record<Api, string> = {
  anthropic: '/v1/messages',
  'openai-chat': '/v1/chat/completions',
  'openai-responses': '/v1/responses',
}
export const APIS = Object.keys(PATHS) as Api[]
export const RULE = 'Never touch the billing tables.'
export const TENANT_KEY = 'tk_known'

/** About 2,000 tokens a turn, with a rule in the first. */
export const turns = (count: number, rule = RULE): Script =>
  Array.from({ length: count }, (_, at) => turn(at ? `Check part ${at}.` : rule, `Part ${at} is fine.`)).flat()

export const bodyOf = (api: Api, script: Script, more = {}) => ({
  model: 'small',
  [api === 'openai-responses' ? 'input' : 'messages']: render([...script, user('What is next?')], api),
  ...more,
})

export interface Sending {
  method?: string
  headers?: OutgoingHttpHeaders
  body?: string | Buffer
}

/** Unlike `fetch`, it adds no header of its own and changes no path. */
export async function open(url: string, path: string, { method = 'POST', headers, body }: Sending = {}) {
  const outgoing = request(url, { path, method, headers, agent: false })
  const [response] = await once(outgoing.end(body), 'response')
  return response as IncomingMessage
}

/** A proxy in this process, before a provider of its own. Both have a window of 10,000 tokens unless told otherwise. */
export async function proxied(options: Partial<ProxyOptions> = {}, providerOptions: ProviderOptions = {}) {
  const provider = await startProvider({ window: 10_000, ...providerOptions })
  const store = await openStore(':memory:')
  const logged: string[] = []
  const metrics = new Registry()
  const proxy = await startProxy({
    upstreams: [provider.url],
    host: '127.0.0.1',
    port: 0,
    policy: { window: 10_000 },
    isStoring: true,
    store,
    metrics,
    log: pino({ level: 'trace' }, { write: (line) => void logged.push(line) }),
    tenantOfKey: async (key) => (key === TENANT_KEY ? 'shop' : undefined),
    ...options,
  })
  onTestFinished(async () => {
    await provider.close()
    await proxy.close()
    await store.close()
  })

  async function send(path: string, sending?: Sending) {
    const response = await open(proxy.url, path, sending)
    const { statusCode: status, headers } = response
    return { status, headers, did: headers['x-threadkeep-status'], text: await text(response) }
  }
  const ask = (api: Api, script: Script, more = {}, headers = {}) =>
    send(PATHS[api], { body: JSON.stringify(bodyOf(api, script, more)), headers })
  return { provider, proxy, store, logged, metrics, send, ask }
}
