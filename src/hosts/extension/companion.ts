import { existsSync } from 'node:fs'
import type { ToolResult } from '../../mcp/call-tool.js'
import { fallbackNotice, reasonOf, uncheckedNotice } from '../../service/host/notices.js'
import type {
  CompactReply,
  CompactRequest,
  HostState,
  PromptReply,
  RepairReply,
  TurnReply,
} from '../../service/host/requests.js'
import { conversationId, type SessionRef } from '../../service/host/session-ref.js'
import { nowFile } from '../../service/now/files.js'
import type { Ask } from '../hook/worker-link.js'
import { type LentModel, observeWith } from './observe-with.js'
import { within } from './within.js'

/** What a host offers for one of its sessions. */
export interface Seat {
  ref: SessionRef
  state(): HostState & { isMidTurn: boolean }
  show(notices: string[]): void
  /** Has the host compact, as /compact would. */
  compact(): Promise<void>
  /** The session's own model, with the user's login. */
  model(): LentModel | undefined
}

const POLL_MS = 1000
const ROUNDS_PER_SYNC = 5
/** A stuck worker may delay the host by this much, and no more. */
const PATIENCE_MS = { prompt: 15_000, work: 60_000, closing: 3000 }

/** Accompanies one session in a host that loads Threadkeep into its own process. No method rejects. */
export class Companion {
  readonly #background = new Set<Promise<unknown>>()
  readonly #timer = setInterval(() => this.#poll(), POLL_MS).unref()
  readonly #closing = new AbortController()
  #rounds = 0
  #isCompactionDue = false
  #lastFault: string | undefined

  constructor(
    private readonly ask: Ask,
    private readonly seat: Seat,
  ) {}

  /** Reads what the session holds, so that a compaction finds little left to read. */
  sync(): void {
    this.#inBackground(async () => this.#act(await this.ask('sync', this.seat.ref, this.seat.state())))
  }

  /** After each round of tool calls. */
  roundEnded(): void {
    if (++this.#rounds % ROUNDS_PER_SYNC !== 0) return
    this.sync()
    this.#inBackground(() => this.#observe())
  }

  turnEnded(lastReply: string | undefined): void {
    this.#rounds = 0
    this.#inBackground(async () =>
      this.#act(await this.ask('turnEnded', this.seat.ref, { ...this.seat.state(), lastReply })),
    )
    this.#inBackground(() => this.#observe())
  }

  /** The caller acts on the reply. */
  prompt(text: string): Promise<PromptReply> {
    const reply = this.ask('prompt', this.seat.ref, text, this.seat.state())
    return within(PATIENCE_MS.prompt, reply).catch((error) => ({ notices: this.#fault(error), isHandled: false }))
  }

  /** The caller acts on the reply. */
  compactNow(args: string): Promise<TurnReply> {
    const reply = this.ask('compactNow', this.seat.ref, args, this.seat.state())
    return within(PATIENCE_MS.work, reply).catch((error) => ({ notices: [`Threadkeep failed. ${reasonOf(error)}`] }))
  }

  compact(request: CompactRequest): Promise<CompactReply> {
    const reply = this.ask('compact', this.seat.ref, { ...this.seat.state(), ...request })
    return within(PATIENCE_MS.work, reply).catch((error) => ({ status: 'native', notice: fallbackNotice(error) }))
  }

  repair(summary: string): Promise<RepairReply> {
    const reply = this.ask('repair', this.seat.ref, { ...this.seat.state(), summary })
    return within(PATIENCE_MS.work, reply).catch((error) => ({ notice: uncheckedNotice(error) }))
  }

  tool(name: string, args: unknown): Promise<ToolResult> {
    const reply = this.ask('tool', this.seat.ref, name, args ?? {}, this.seat.state())
    return within(PATIENCE_MS.work, reply).catch((error) => ({ text: reasonOf(error), isError: true }))
  }

  /** Gives the last turn a moment to reach the store. The seat is not used again. */
  async close(): Promise<void> {
    this.#closing.abort()
    clearInterval(this.#timer)
    await within(PATIENCE_MS.closing, Promise.all(this.#background)).catch(() => {})
  }

  /** A compaction would abort a turn that began meanwhile, so it waits for that one's end. */
  async #act({ notices, shouldCompact = false }: TurnReply): Promise<void> {
    if (this.#closing.signal.aborted) return
    this.#show(notices)
    this.#isCompactionDue ||= shouldCompact
    if (!this.#isCompactionDue || this.seat.state().isMidTurn) return
    this.#isCompactionDue = false
    await this.seat.compact()
  }

  async #observe(): Promise<void> {
    const { seat } = this
    const model = seat.model()
    if (model) this.#show(await observeWith(model, this.ask, seat.ref, seat.state(), this.#closing.signal))
  }

  /** Looks for a request from `threadkeep now`. */
  #poll(): void {
    if (!existsSync(nowFile(conversationId(this.seat.ref), 'request'))) return
    this.#inBackground(async () => {
      const state = this.seat.state()
      if (!state.isMidTurn) await this.#act(await this.ask('poll', this.seat.ref, state))
    })
  }

  #inBackground(work: () => Promise<void>): void {
    const task = work()
      .catch((error) => this.#show(this.#fault(error)))
      .finally(() => this.#background.delete(task))
    this.#background.add(task)
  }

  #show(notices: string[]): void {
    if (notices.length > 0 && !this.#closing.signal.aborted) this.seat.show(notices)
  }

  /** A fault is told once, not at every turn. */
  #fault(error: unknown): string[] {
    const fault = `Threadkeep cannot keep its ledger current. ${reasonOf(error)}`
    if (fault === this.#lastFault) return []
    this.#lastFault = fault
    return [fault]
  }
}
