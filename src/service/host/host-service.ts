import type { Store } from '../../store/store.js'
import { openUserStore } from '../manage.js'
import { HostSession } from './host-session.js'
import * as say from './notices.js'
import type { CompactReply, CompactRequest, Moment, RepairReply, RepairRequest, TurnReply } from './requests.js'
import { conversationId, type SessionRef } from './session-ref.js'

/** Each holds its whole log in memory. One that is dropped is read again when it is next needed. */
const SESSIONS_KEPT = 4

/**
 * The use cases of a host's plugin, with plain JSON in and out. Calls take effect in order. None rejects: a failure
 * comes back as a notice, with the reply that leaves the host to its own ways.
 */
export class HostService {
  #store: Store | undefined
  readonly #sessions = new Map<string, HostSession>()
  readonly #reported = new Set<string>()
  #last: Promise<unknown> = Promise.resolve()

  sync(ref: SessionRef, moment?: Moment): Promise<TurnReply> {
    return this.#inTurn(ref, (session) => session.sync(moment)).catch((error) => ({ notices: this.#report(error) }))
  }

  compact(ref: SessionRef, request?: CompactRequest): Promise<CompactReply> {
    return this.#inTurn(ref, (session) => session.compact(request)).catch((error) => ({
      status: 'native',
      notice: say.fallbackNotice(error),
    }))
  }

  /** A failure here is told by the repair that follows. */
  steer(ref: SessionRef, moment?: Moment): Promise<string> {
    return this.#inTurn(ref, (session) => session.steer(moment)).catch(() => '')
  }

  repair(ref: SessionRef, request?: RepairRequest): Promise<RepairReply> {
    return this.#inTurn(ref, (session) => session.repair(request)).catch((error) => ({
      notice: say.uncheckedNotice(error),
    }))
  }

  async close(): Promise<void> {
    await this.#last
    await this.#store?.close()
  }

  #inTurn<Result>(ref: SessionRef, action: (session: HostSession) => Promise<Result>): Promise<Result> {
    const result = this.#last.then(async () => action(await this.#session(ref)))
    this.#last = result.catch(() => {})
    return result
  }

  async #session(ref: SessionRef): Promise<HostSession> {
    this.#store ??= await openUserStore()
    const key = `${conversationId(ref)} ${ref.transcript}`
    const session = this.#sessions.get(key) ?? new HostSession(this.#store, ref)
    this.#sessions.delete(key)
    this.#sessions.set(key, session)
    for (const oldest of [...this.#sessions.keys()].slice(0, -SESSIONS_KEPT)) this.#sessions.delete(oldest)
    return session
  }

  /** A fault of the background work is told once, not after every turn. */
  #report(error: unknown): string[] {
    const notice = `Threadkeep cannot keep its ledger current. ${say.reasonOf(error)}`
    return this.#reported.size < this.#reported.add(notice).size ? [notice] : []
  }
}
