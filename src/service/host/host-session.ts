import { host } from '../../formats/draft.js'
import { writeHostNote } from '../../formats/user-text/host-note.js'
import type { Store } from '../../store/store.js'
import type { Stored } from '../ingest/ingester.js'
import { readSettings } from '../settings.js'
import { briefingFor } from './briefing-for.js'
import { droppedBy, steeringFor } from './dropped.js'
import { FollowedSession } from './followed-session.js'
import * as say from './notices.js'
import { isFirstTime } from './once.js'
import type { CompactReply, CompactRequest, Moment, RepairReply, RepairRequest, TurnReply } from './requests.js'
import type { SessionRef } from './session-ref.js'

/** Under the 10,000 characters at which Claude Code cuts what a hook prints. */
const STEERING_LIMIT = 9500
const DEFAULT_REPAIR_LIMIT = 24_000

const asNote = (text: string) => writeHostNote(host('other', text))

/** What Threadkeep does inside any host, for one session. Calls must not overlap. */
export class HostSession {
  readonly #followed: FollowedSession

  constructor(
    private readonly store: Store,
    ref: SessionRef,
  ) {
    this.#followed = new FollowedSession(store, ref)
  }

  /** Brings the store and the live document up to date, and gives the flags and questions that are new. */
  async sync(moment: Moment = {}): Promise<TurnReply> {
    const stored = await this.#followed.ingest()
    if (typeof stored === 'string') return { notices: [] }
    const { flags, question } = await this.#followed.publish(stored, moment)
    // The pressure warning tells of a full window, and offers the cure.
    const lines = flags.filter(({ kind }) => kind !== 'compression risk').map(say.flagNotice)
    if (question) lines.push(say.questionNotice(question))
    // A flag whose figures move is still the same flag.
    return { notices: lines.filter((line) => isFirstTime(stored.info.id, line.replace(/[\d,.]+/g, ''))) }
  }

  async compact(request: CompactRequest = {}): Promise<CompactReply> {
    const started = performance.now()
    if (readSettings().hostCompaction === 'repair') return { status: 'repair', steering: await this.steer(request) }
    const stored = await this.#followed.require(request.awaited)
    const { briefing, unanswered, receipt } = await this.#briefing(stored, request, true)
    const { tokensBefore, tokensAfter } = receipt
    const notice = say.replacedNotice(receipt, performance.now() - started)
    return { status: 'replace', briefing, unanswered, tokensBefore, tokensAfter, notice }
  }

  /** Text for the host's summary prompt. It may be empty. */
  async steer(moment: Moment = {}): Promise<string> {
    const { briefing } = await this.#briefing(await this.#followed.require(moment.awaited), moment, false)
    return steeringFor(briefing, STEERING_LIMIT)
  }

  /** What to add after the host's own compaction. */
  async repair(request: RepairRequest = {}): Promise<RepairReply> {
    const { summary, limit } = request
    const stored = await this.#followed.require(request.awaited)
    const { id, length } = stored.info
    if (!isFirstTime(id, `repair ${length} ${stored.info.updatedAt}`)) return {}
    const isWhole = summary === undefined && limit === undefined
    const { briefing, receipt } = await this.#briefing(stored, request, isWhole)
    if (isWhole) return { text: asNote(briefing), notice: say.addedNotice(receipt) }
    const dropped = droppedBy(summary ?? '', briefing, (limit ?? DEFAULT_REPAIR_LIMIT) - asNote('').length)
    return { text: dropped.text ? asNote(dropped.text) : undefined, notice: say.repairedNotice(dropped) }
  }

  async #briefing(stored: Stored, request: CompactRequest, isRecorded: boolean) {
    const { focus, isAutomatic, window = stored.cursor.window } = request
    const { estimatedTokens } = await this.#followed.fold(stored)
    const reported = isAutomatic ? (request.contextTokens ?? stored.cursor.contextTokens ?? 0) : 0
    const contextTokens = Math.max(1, estimatedTokens, reported)
    return briefingFor(this.store, stored.info.id, { contextTokens, window, focus, isRecorded })
  }
}
