import { type Command, InvalidArgumentError, Option } from 'commander'
import { InputError } from '../core/input-error.js'
import type { ProxyOptions, RunningProxy } from '../server/proxy/index.js'
import type { Policy } from '../service/keeper/index.js'
import { tokenCount } from './arguments.js'

export interface ProxyFlags extends Pick<Policy, 'window' | 'trigger' | 'budget'> {
  upstream?: string[]
  proxyPort?: number
  proxyStore: boolean
}

const DEFAULT_PORT = 8484
const LAST_PORT = 65_535

function port(value: string): number {
  if (/^\d+$/.test(value) && Number(value) <= LAST_PORT) return Number(value)
  throw new InvalidArgumentError(`Give a port from 0, for any that is free, to ${LAST_PORT}.`)
}

function windows(value: string, earlier: Policy['window']): Policy['window'] {
  const split = value.lastIndexOf('=')
  const tokens = tokenCount(value.slice(split + 1))
  if (split < 0 && earlier === undefined) return tokens
  if (split > 0 && typeof earlier !== 'number') return { ...earlier, [value.slice(0, split)]: tokens }
  throw new InvalidArgumentError('Give one size for every model, or MODEL=TOKENS for each.')
}

function trigger(value: string): number {
  const [, percent] = /^(\d{1,2}(?:\.\d+)?)%$/.exec(value) ?? []
  const share = percent ? Number(percent) / 100 : Number(value)
  if (share > 0 && share < 1) return share
  // A bare 70 is a share with its sign left out.
  if (/^[\d,_]+k?$/i.test(value) && tokenCount(value) > 100) return tokenCount(value)
  throw new InvalidArgumentError('Give a share of the window below 100%, such as 70%, or tokens, such as 120k.')
}

export function addProxyOptions(serve: Command): void {
  const options = [
    new Option('--upstream <[name=]url>', "run the proxy, to this provider's base URL; repeat it with names").argParser(
      (url, earlier: string[] = []) => [...earlier, url],
    ),
    new Option('--proxy-port <port>', `the port of the proxy (default: ${DEFAULT_PORT})`).argParser(port),
    new Option('--window <[model=]tokens>', 'the context window (default: from the catalogue)').argParser(windows),
    new Option('--trigger <share|tokens>', 'when to compact, such as 60% or 120k (default: 70%)').argParser(trigger),
    new Option('--budget <tokens>', 'the size to compact down to (default: 12k at most)').argParser(tokenCount),
    new Option('--no-proxy-store', 'store no conversation of the proxy, and keep its cuts in memory'),
  ]
  for (const option of options) serve.addOption(option.helpGroup('Proxy options:'))
}

/** Undefined where no upstream is given. */
export async function startProxyFrom(
  { upstream, proxyPort, proxyStore, window, trigger, budget }: ProxyFlags,
  service: Pick<ProxyOptions, 'host' | 'store' | 'log' | 'metrics' | 'tenantOfKey'>,
): Promise<RunningProxy | undefined> {
  if (!upstream) {
    if (proxyStore && (proxyPort ?? window ?? trigger ?? budget) === undefined) return undefined
    throw new InputError("The proxy's options need --upstream URL.")
  }
  const { startProxy } = await import('../server/proxy/index.js')
  const { readSettings } = await import('../service/settings.js')
  return startProxy({
    ...service,
    upstreams: upstream,
    port: proxyPort ?? DEFAULT_PORT,
    policy: { window, trigger, budget },
    isStoring: proxyStore,
    isObserving: readSettings().observerModel !== undefined,
  })
}
