import { type Client, STRICT } from './opencode-api.js'
import type { Session } from './session.js'

/** The sessions that this OpenCode has worked in. Each lookup gives undefined for a subagent's. */
export class Sessions {
  readonly #byId = new Map<string, Promise<Session | undefined>>()

  constructor(
    private readonly client: Client,
    private readonly create: (id: string) => Session,
  ) {}

  open(id: string): Promise<Session | undefined> {
    const session = this.#byId.get(id) ?? this.#lookUp(id)
    this.#byId.set(id, session)
    return session
  }

  async find(id: string): Promise<Session | undefined> {
    return this.#byId.get(id)
  }

  async close(id: string): Promise<void> {
    const session = this.#byId.get(id)
    this.#byId.delete(id)
    await (await session)?.companion.close()
  }

  async closeAll(): Promise<void> {
    await Promise.allSettled([...this.#byId.keys()].map((id) => this.close(id)))
  }

  async #lookUp(id: string): Promise<Session | undefined> {
    try {
      const { parentID } = (await this.client.session.get({ path: { id }, ...STRICT })).data
      if (parentID) return undefined
    } catch {
      // An error here would fail the user's message. The session is left alone, and looked up again next time.
      this.#byId.delete(id)
      return undefined
    }
    const session = this.create(id)
    session.companion.sync()
    return session
  }
}
