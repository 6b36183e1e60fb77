import { signOut, token } from './token.js'

export class ApiError extends Error {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message)
  }
}

/** `path` is under the admin API. The address is relative, so that the service can sit under a prefix. */
export async function send(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<Response> {
  const sent = token.value
  const response = await fetch(`api/admin/${path}`, {
    method,
    headers: { authorization: `Bearer ${sent}`, ...(body !== undefined && { 'content-type': 'application/json' }) },
    body: body === undefined ? undefined : JSON.stringify(body),
    cache: 'no-store',
    signal,
  }).catch(() => {
    throw new ApiError('The service cannot be reached. Is “threadkeep serve” running?')
  })
  const { ok, status } = response
  if (ok) return response
  // A tenant's key is forbidden everything. Where only a write is, the cause is the page's Origin.
  if ((status === 401 || (status === 403 && method === 'GET')) && sent === token.value) signOut({ isRefused: true })
  const told = await response.json().catch(() => undefined)
  throw new ApiError(told?.error?.message ?? `The service answered with status ${status}.`, status)
}

export async function request<Reply>(method: string, path: string, body?: unknown): Promise<Reply> {
  const response = await send(method, path, body)
  return response.status === 204 ? (undefined as Reply) : response.json()
}
