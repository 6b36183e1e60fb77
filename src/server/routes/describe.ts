import { OpenAPIHono, z } from '@hono/zod-openapi'
import type { MiddlewareHandler } from 'hono'
import { ERROR_CODES, invalid } from '../errors.js'
import type { Env } from '../service.js'

export const newRouter = () =>
  new OpenAPIHono<Env>({
    defaultHook(result) {
      if (!result.success) throw invalid(result.error)
    },
  })

export type Router = ReturnType<typeof newRouter>

export const json = <Schema extends z.ZodType>(schema: Schema, description: string) => ({
  description,
  content: { 'application/json': { schema } },
})

export const body = <Schema extends z.ZodType>(schema: Schema) => ({ ...json(schema, 'JSON'), required: true })

const errorBody = z
  .object({ error: z.object({ code: z.enum(Object.values(ERROR_CODES)), message: z.string() }) })
  .openapi('Error')

export const ERRORS = { default: json(errorBody, 'The cause, in `error.message`') }

export const ok = <Schema extends z.ZodType>(schema: Schema, description: string) => ({
  200: json(schema, description),
  ...ERRORS,
})

export const GONE = { 204: { description: 'It is gone' }, ...ERRORS }

export const count = (least: number, most: number) => z.coerce.number().int().min(least).max(most)

/** The routes of one conversation serve a tenant's channels and the admin's view of all conversations alike. */
export interface Scope {
  role: 'tenant' | 'admin'
  /** Such as `/channels/{id}`. */
  path: string
  params: z.ZodObject<{ id: z.ZodString }>
  /** Sets `target`, or answers 404. */
  find: MiddlewareHandler<Env>
}

/** What an operation's description has in common with the others of its role. */
export const operation = (role: Scope['role'], name: string, summary: string) => ({
  operationId: role === 'admin' ? `admin${name[0]?.toUpperCase()}${name.slice(1)}` : name,
  summary,
  tags: [role === 'admin' ? 'Admin' : 'Channels'],
  security: [{ [role]: [] }],
})

export const within = (scope: Scope, subpath: string, name: string, summary: string) => ({
  ...operation(scope.role, name, summary),
  path: scope.path + subpath,
  middleware: scope.find,
})
