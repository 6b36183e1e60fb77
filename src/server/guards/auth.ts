import type { Context, MiddlewareHandler } from 'hono'
import { type Caller, callerWith } from '../../service/channels/keys.js'
import { failure } from '../errors.js'
import type { Env, Service } from '../service.js'

export async function callerOf(c: Context, { store, adminToken }: Service): Promise<Caller | undefined> {
  const token = /^Bearer +(\S+)$/i.exec(c.req.header('authorization') ?? '')?.[1]
  return token === undefined ? undefined : callerWith(store, token, adminToken)
}

const WANTED = {
  admin: 'the admin token, which "threadkeep serve" prints',
  tenant: 'a tenant\'s key, from "threadkeep keys create TENANT"',
}

/** The store is asked every time, so that a revoked key ends at once on every node. */
export const requireRole =
  (service: Service, role: keyof typeof WANTED): MiddlewareHandler<Env> =>
  async (c, next) => {
    const caller = await callerOf(c, service)
    if (!caller)
      return failure(c, 401, `Send "Authorization: Bearer" with ${WANTED[role]}.`, { 'WWW-Authenticate': 'Bearer' })
    if ((caller.tenant === undefined) !== (role === 'admin'))
      return failure(c, 403, `This route needs ${WANTED[role]}.`)
    c.set('caller', caller)
    return next()
  }

/** On a route behind `requireRole(…, 'tenant')`. */
export const tenantOf = (c: Context<Env>): string => c.var.caller.tenant as string
