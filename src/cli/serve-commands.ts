import { type Command, InvalidArgumentError, Option } from 'commander'
import { tokenCount } from './arguments.js'
import { addProxyOptions, type ProxyFlags } from './proxy-options.js'
import { databaseOption } from './serve-database.js'
import { addKeyCommands } from './serve-keys.js'
import { addMoveCommand } from './serve-move.js'

export interface ServeFlags extends ProxyFlags {
  port: number
  host: string
  allowHost?: string[]
  database?: string
  channelWindow: number
  scanInterval: number
  scanConcurrency: number
  maxBody: number
  rateLimit: number
  logLevel: string
}

const wholeNumber = (least: number, most: number) => (value: string) => {
  if (/^\d+$/.test(value) && +value >= least && +value <= most) return +value
  throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`)
}

const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 }

function interval(value: string): number {
  const [, digits, unit] = /^(\d+)(ms|s|m|h)$/.exec(value) ?? []
  const ms = Number(digits) * UNIT_MS[unit as keyof typeof UNIT_MS]
  if (ms >= 100 && ms <= 24 * UNIT_MS.h) return ms
  throw new InvalidArgumentError('Give a time from 100ms to 24h, such as 30s or 5m.')
}

function hostName(value: string): string {
  if (/^(?:[a-z\d_.-]+|[a-f\d]*:[a-f\d]*:[a-f\d:.]*)$/i.test(value)) return value
  throw new InvalidArgumentError('Give a name or an address alone, without a scheme or a port.')
}

const channelWindow = (value: string) => wholeNumber(1000, 100_000_000)(String(tokenCount(value)))

export function addServeCommands(program: Command): void {
  const serve = program
    .command('serve')
    .description('run the HTTP API, the scanner, the dashboard and the proxy')
    .option('--port <port>', 'the port to listen on; 0 takes a free one', wholeNumber(0, 65_535), 7878)
    .option('--host <address>', 'the address to listen on', hostName, '127.0.0.1')
    .option('--allow-host <name>', 'a name by which it is reached; may be repeated', (name, names: string[] = []) => [
      ...names,
      hostName(name),
    ])
    .addOption(databaseOption())
    .option(
      '--channel-window <tokens>',
      'the window of a channel that names neither one nor a model',
      channelWindow,
      128_000,
    )
    .addOption(
      new Option('--scan-interval <time>', 'the time between scans').argParser(interval).default(300_000, '5m'),
    )
    .option('--scan-concurrency <count>', 'how many channels this node compacts at a time', wholeNumber(1, 8), 2)
    .option('--max-body <megabytes>', 'the largest request', wholeNumber(1, 256), 8)
    .option(
      '--rate-limit <requests>',
      'the most requests a minute, for each tenant on this node',
      wholeNumber(1, 100_000_000),
      12_000,
    )
    .addOption(new Option('--log-level <level>').choices(['debug', 'info', 'warn', 'error']).default('info'))
    .action(async (flags) => (await import('./serve-run.js')).serve(flags))
  addProxyOptions(serve)
  addKeyCommands(program)
  addMoveCommand(program)
}
