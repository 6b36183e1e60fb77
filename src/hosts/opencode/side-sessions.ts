import { type Client, type ModelRef, STRICT, textOf } from './opencode-api.js'
import type { Asked } from './own-model.js'

/** A hidden agent with no tools. */
export const SIDE_AGENT = 'threadkeep'

export interface SideRequest extends Asked {
  maxOutputTokens?: number
}

/** Calls the user's own models with their own login. A plugin can do that only through a session. */
export class SideSessions {
  readonly #open = new Map<string, SideRequest>()

  constructor(private readonly client: Client) {}

  requestOf(sessionId: string | undefined): SideRequest | undefined {
    return this.#open.get(sessionId ?? '')
  }

  /** The session is a child, which OpenCode does not list, and is deleted afterwards. */
  async complete(parentID: string, model: ModelRef, request: SideRequest) {
    const { session } = this.client
    const permission = [{ permission: '*', pattern: '*', action: 'deny' }]
    const { id } = (await session.create({ body: { parentID, title: 'Threadkeep', permission }, ...STRICT })).data
    const inSession = { path: { id }, ...STRICT }
    const abort = () => void session.abort(inSession).catch(() => {})
    this.#open.set(id, request)
    request.signal?.addEventListener('abort', abort)
    try {
      request.signal?.throwIfAborted()
      const body = { model, agent: SIDE_AGENT, parts: [{ type: 'text', text: request.prompt }] }
      const { info, parts } = (await session.prompt({ ...inSession, body })).data
      const { error } = info
      if (error) throw Object.assign(new Error(error.data.message ?? error.name), { status: error.data.statusCode })
      return { text: textOf(parts), info }
    } finally {
      request.signal?.removeEventListener('abort', abort)
      await session.delete(inSession).catch(() => {})
      this.#open.delete(id)
    }
  }
}
