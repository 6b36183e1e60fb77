import type { Store } from '../../store/store.js'
import { openUserStore } from '../manage.js'
import { hearPrompt, takeRequest } from '../now/mailbox.js'
import { type NowRequest, requestIn } from '../now/prose.js'
import type { Answer, ObserverRequest } from '../observer/index.js'
import { capsuleFor } from './capsule-for.js'
import { HostSession } from './host-session.js'
import * as say from './notices.js'
import type {
  CompactReply,
  CompactRequest,
  HostState,
  Moment,
  PromptReply,
  RepairReply,
  RepairRequest,
  TurnEnd,
  TurnReply,
} from './requests.js'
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

  turnEnded(ref: SessionRef, state?: TurnEnd): Promise<TurnReply> {
    return this.#inTurn(ref, (session) => session.turnEnded(state)).catch((error) => ({ notices: this.#report(error) }))
  }

  /** For a timer while the host is idle: acts on what `threadkeep now` has asked. It costs one look at a file. */
  async poll(ref: SessionRef, state?: HostState): Promise<TurnReply> {
    try {
      const request = takeRequest(conversationId(ref))
      return request ? await this.compactAsAsked(ref, request, { ...state, isMidTurn: false }) : { notices: [] }
    } catch (error) {
      return { notices: this.#report(error) }
    }
  }

  /** For each message of the user's. It waits for other work only where the message asks to compact. */
  async hear(ref: SessionRef, text: string, state?: HostState): Promise<PromptReply> {
    try {
      const request = hearPrompt(conversationId(ref), text)
      if (!request) return { notices: [], isHandled: false }
      return { ...(await this.compactAsAsked(ref, request, state)), isHandled: true }
    } catch (error) {
      return { notices: this.#report(error), isHandled: false }
    }
  }

  /** As `hear`, and gives the resume capsule with the first message that goes on to the model. */
  async prompt(ref: SessionRef, text: string, state?: HostState): Promise<PromptReply> {
    const reply = await this.hear(ref, text, state)
    try {
      return reply.isHandled ? reply : { ...reply, context: capsuleFor(conversationId(ref)) }
    } catch (error) {
      return { ...reply, notices: [...reply.notices, ...this.#report(error)] }
    }
  }

  /** The command, with all that was typed after its name. */
  compactNow(ref: SessionRef, args: string, state?: HostState): Promise<TurnReply> {
    return this.compactAsAsked(ref, requestIn(args), state)
  }

  /** Runs any other use case on the session's conversation, brought up to date. This one may reject. */
  withConversation<Result>(
    ref: SessionRef,
    action: (store: Store, id: string) => Promise<Result>,
    moment?: Moment,
  ): Promise<Result> {
    return this.#inTurn(ref, async (session) => action(session.store, await session.currentId(moment)))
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

  /** A failure here is told by `sync`, which meets it too. */
  observerRequest(ref: SessionRef, model: string, moment?: Moment): Promise<ObserverRequest | undefined> {
    return this.#inTurn(ref, (session) => session.observerRequest(model, moment)).catch(() => undefined)
  }

  observerReply(ref: SessionRef, ticket: string, answer: Answer): Promise<TurnReply> {
    return this.#inTurn(ref, (session) => session.observerReply(ticket, answer)).catch((error) => ({
      notices: this.#report(error),
    }))
  }

  async close(): Promise<void> {
    await this.#last
    for (const session of this.#sessions.values()) await session.close()
    await this.#store?.close()
  }

  compactAsAsked(ref: SessionRef, request: NowRequest, state?: HostState): Promise<TurnReply> {
    return this.#inTurn(ref, (session) => session.compactNow(request, state)).catch((error) => ({
      notices: [say.signed(`Not compacting. ${say.reasonOf(error)}`)],
    }))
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
    for (const [oldKey, old] of [...this.#sessions].slice(0, -SESSIONS_KEPT)) {
      this.#sessions.delete(oldKey)
      await old.close()
    }
    return session
  }

  /** A fault of the background work is told once, not after every turn. */
  #report(error: unknown): string[] {
    const notice = `Threadkeep cannot keep its ledger current. ${say.reasonOf(error)}`
    return this.#reported.size < this.#reported.add(notice).size ? [notice] : []
  }
}
