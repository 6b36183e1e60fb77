import type { Store } from '../../store/store.js'
import type { Stored } from '../ingest/ingester.js'
import { compactNow } from '../now/compact-now.js'
import { takeRequest } from '../now/mailbox.js'
import type { NowRequest } from '../now/prose.js'
import { pressureWarning } from '../now/warning.js'
import { type Answer, applyReply, BackgroundObserver, nextRequest, type ObserverRequest } from '../observer/index.js'
import { readSettings } from '../settings.js'
import { asNote } from './as-note.js'
import { briefingFor } from './briefing-for.js'
import { droppedBy, steeringFor } from './dropped.js'
import { FollowedSession } from './followed-session.js'
import * as say from './notices.js'
import { isFirstTime } from './once.js'
import type {
  CompactReply,
  CompactRequest,
  HostState,
  Moment,
  RepairReply,
  RepairRequest,
  TurnEnd,
  TurnReply,
} from './requests.js'
import type { SessionRef } from './session-ref.js'

/** Under the 10,000 characters at which Claude Code cuts what a hook prints. */
const STEERING_LIMIT = 9500
const DEFAULT_REPAIR_LIMIT = 24_000

/** What Threadkeep does inside any host, for one session. Calls must not overlap. */
export class HostSession {
  readonly #followed: FollowedSession
  /** For a model that the user chose. It runs here, and what it has to tell goes with the next reply. */
  #observer: BackgroundObserver | undefined
  readonly #untold: string[] = []

  constructor(
    readonly store: Store,
    ref: SessionRef,
  ) {
    this.#followed = new FollowedSession(store, ref)
  }

  /** Brings the store and the live document up to date, and gives the flags and questions that are new. */
  async sync(moment: Moment = {}): Promise<TurnReply> {
    const stored = await this.#stored(moment)
    return { notices: stored ? await this.#publish(stored, moment) : [] }
  }

  /** Acts on a request to compact that waited for the turn's end, or else warns of pressure. */
  async turnEnded(state: TurnEnd = {}): Promise<TurnReply> {
    const stored = await this.#stored(state)
    if (!stored) return { notices: [] }
    const notices = await this.#publish(stored, state)
    const request = takeRequest(stored.info.id)
    if (!request) {
      const warning = await pressureWarning(this.store, stored.info.id, state)
      return { notices: warning ? [...notices, say.signed(warning)] : notices }
    }
    const reply = await this.compactNow(request, { ...state, isMidTurn: false })
    return { ...reply, notices: [...notices, ...reply.notices] }
  }

  async compactNow(request: NowRequest, state: HostState = {}): Promise<TurnReply> {
    const { status, message } = await compactNow(this.store, await this.currentId(state), request, state)
    return { notices: [say.signed(message)], shouldCompact: status === 'ready' }
  }

  /** The conversation's id, once all that the transcript holds is stored. */
  async currentId(moment: Moment = {}): Promise<string> {
    return ((await this.#stored(moment)) ?? (await this.#followed.require({}))).info.id
  }

  async compact(request: CompactRequest = {}): Promise<CompactReply> {
    const started = performance.now()
    if (readSettings().hostCompaction === 'repair') return { status: 'repair', steering: await this.steer(request) }
    const stored = await this.#followed.require(request)
    const { briefing, unanswered, receipt } = await this.#briefing(stored, request, true)
    const { tokensBefore, tokensAfter } = receipt
    const notice = say.replacedNotice(receipt, performance.now() - started)
    return { status: 'replace', briefing, unanswered, tokensBefore, tokensAfter, notice }
  }

  /** Text for the host's summary prompt. It may be empty. */
  async steer(moment: Moment = {}): Promise<string> {
    return steeringFor(await this.#briefing(await this.#followed.require(moment), moment, false), STEERING_LIMIT)
  }

  /** What to add after the host's own compaction. */
  async repair(request: RepairRequest = {}): Promise<RepairReply> {
    const { summary, limit } = request
    const stored = await this.#followed.require(request)
    const { id, length } = stored.info
    if (!isFirstTime(id, `repair ${length} ${stored.info.updatedAt}`)) return {}
    const isWhole = summary === undefined && limit === undefined
    const source = await this.#briefing(stored, request, isWhole)
    if (isWhole) return { text: asNote(source.briefing), notice: say.addedNotice(source.receipt) }
    const dropped = droppedBy(summary ?? '', source, (limit ?? DEFAULT_REPAIR_LIMIT) - asNote('').length)
    return { text: dropped.text ? asNote(dropped.text) : undefined, notice: say.repairedNotice(dropped) }
  }

  /** What to ask of the model that the host lends, if anything. */
  async observerRequest(model: string, { contextTokens, window }: Moment = {}): Promise<ObserverRequest | undefined> {
    const stored = await this.#stored({ window })
    if (!stored) return undefined
    const live = await this.#followed.fold(stored)
    return nextRequest(this.store, stored.info.id, { model, live, contextTokens, window })
  }

  async observerReply(ticket: string, answer: Answer): Promise<TurnReply> {
    const stored = await this.#stored({})
    if (!stored) return { notices: [] }
    const live = await this.#followed.fold(stored)
    const { status, notice } = await applyReply(this.store, stored.info.id, ticket, answer, { live })
    if (status === 'applied') return { notices: await this.#publish(stored, {}) }
    return { notices: notice ? [say.signed(notice)] : [] }
  }

  async close(): Promise<void> {
    await this.#observer?.stop()
  }

  /** Background work goes on with what is there, if what it awaited does not come. */
  async #stored(moment: Moment): Promise<Stored | undefined> {
    let stored = await this.#followed.ingest(moment)
    if (stored === 'late') stored = await this.#followed.ingest({})
    return typeof stored === 'string' ? undefined : stored
  }

  async #publish(stored: Stored, moment: Moment): Promise<string[]> {
    const { flags, question } = await this.#followed.publish(stored, moment)
    await this.#nudgeObserver(stored, moment)
    // The pressure warning tells of a full window, and offers the cure.
    const lines = flags.filter(({ kind }) => kind !== 'compression risk').map(say.flagNotice)
    if (question) lines.push(say.questionNotice(question))
    // A flag whose figures move is still the same flag.
    const news = lines.filter((line) => isFirstTime(stored.info.id, line.replace(/[\d,.]+/g, '')))
    return [...news, ...this.#untold.splice(0)]
  }

  async #nudgeObserver(stored: Stored, { contextTokens, window }: Moment): Promise<void> {
    const tell = (notice: string) => this.#untold.push(say.signed(notice))
    this.#observer ??= new BackgroundObserver(this.store, stored.info.id, tell)
    const onPass = async () => {
      const info = await this.store.find(stored.info.id)
      if (info) await this.#followed.publish({ ...stored, info }, { contextTokens, window })
    }
    this.#observer.nudge({ live: await this.#followed.fold(stored), contextTokens, window, onPass })
  }

  async #briefing(stored: Stored, request: CompactRequest, isRecorded: boolean) {
    const { focus, isAutomatic, window = stored.cursor.window } = request
    const { estimatedTokens } = await this.#followed.fold(stored)
    const reported = isAutomatic ? (request.contextTokens ?? stored.cursor.contextTokens ?? 0) : 0
    const contextTokens = Math.max(1, estimatedTokens, reported)
    const trigger = isRecorded ? (isAutomatic ? 'auto' : 'manual') : undefined
    return briefingFor(this.store, stored.info.id, { contextTokens, window, focus, trigger })
  }
}
