import type { Context } from 'hono'
import { HTTPException } from 'hono/http-exception'
import type { ContentfulStatusCode } from 'hono/utils/http-status'
import type { Logger } from 'pino'
import type { ZodError } from 'zod'
import { InputError } from '../core/input-error.js'
import { redact } from '../core/secrets/redact.js'
import { ConflictError, NotFoundError } from '../service/channels/errors.js'
import { isOutage } from '../store/outage.js'

export const ERROR_CODES = {
  400: 'invalid_request',
  401: 'unauthorized',
  403: 'forbidden',
  404: 'not_found',
  409: 'conflict',
  413: 'too_large',
  415: 'unsupported_media_type',
  429: 'rate_limited',
  500: 'internal_error',
  503: 'unavailable',
} as const

type Status = keyof typeof ERROR_CODES

export const failure = (c: Context, status: Status, message: string, headers?: Record<string, string>): Response =>
  c.json({ error: { code: ERROR_CODES[status], message: redact(message) } }, status as ContentfulStatusCode, headers)

export function invalid({ issues }: ZodError): InputError {
  const causes = issues.slice(0, 3).map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ` : '') + message)
  return new InputError(`${causes.join('; ').slice(0, 500)}.`)
}

/** An unforeseen error's message may quote a conversation, so a log gets only its kind and its place. */
export function loggable(error: unknown): object {
  if (!(error instanceof Error)) return { type: typeof error }
  const { name, code, message, stack = '' } = error as NodeJS.ErrnoException
  if (isOutage(error)) return { type: name, code, message }
  const frames = stack.slice(stack.indexOf(message) + message.length).match(/(?<=^ {4}at ).*/gm)
  return { type: name, code, frames }
}

export function respondToError(error: Error, c: Context, log: Logger): Response {
  if (isOutage(error)) {
    log.error({ error: loggable(error) }, 'database unavailable')
    return failure(c, 503, 'The database is unavailable. Try again.', { 'Retry-After': '1' })
  }
  if (error instanceof NotFoundError) return failure(c, 404, error.message)
  if (error instanceof ConflictError) return failure(c, 409, error.message)
  if (error instanceof InputError) return failure(c, 400, error.message)
  if (error instanceof HTTPException && error.status in ERROR_CODES)
    return failure(c, error.status as Status, error.message)
  log.error({ error: loggable(error) }, 'request failed')
  return failure(c, 500, 'The request failed through a fault of the service. Its log says where.')
}
