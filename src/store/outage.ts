import { StoreError } from './store-error.js'

/** PostgreSQL's classes for connections, resources and shutdowns, its read-only state after a failover, and sockets'. */
const CODE = /^(?:08|53|57P|25006$|25P03$|E(?:CONN|PIPE|TIMEDOUT|HOSTUNREACH|NETUNREACH|NOTFOUND|AI_AGAIN))/
/** The `pg` client's own errors have no code. */
const MESSAGE = /^(?:Connection terminated|Client .* is not queryable|timeout exceeded when trying)/

/** Whether the database is at fault, and not the request: the same call may work later. */
export const isOutage = (error: unknown): boolean =>
  error instanceof StoreError ||
  (error instanceof Error && (CODE.test(String((error as { code?: unknown }).code)) || MESSAGE.test(error.message)))
