import { InputError } from '../core/input-error.js'
import type { Engine } from './engines/engine.js'
import { postgresEngine } from './engines/postgres.js'
import { migrate } from './migrate.js'
import { StoreError } from './store-error.js'

/** The URL without its password and options, which is safe to show. */
export function shownUrl(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined
  if (!parsed || !/^postgres(?:ql)?:$/.test(parsed.protocol))
    throw new InputError('The database must be a URL such as postgres://user:password@host:5432/name.')
  return `${parsed.protocol}//${parsed.host}${parsed.pathname}`
}

/** Connects to the PostgreSQL at a URL, and brings its tables up to date. */
export async function engineAt(url: string, connections = 10): Promise<Engine> {
  const shown = shownUrl(url)
  const engine = await postgresEngine({
    connectionString: url,
    max: connections,
    application_name: 'threadkeep',
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    // A node that froze must not hold a channel's lock for ever.
    idle_in_transaction_session_timeout: 60_000,
  })
  try {
    await migrate(engine)
    return engine
  } catch (error) {
    await engine.db.destroy()
    const { message, code } = error as NodeJS.ErrnoException
    throw error instanceof StoreError ? error : new StoreError(`Cannot open ${shown}: ${message || code}.`)
  }
}
