import { basename } from 'node:path'
import { InputError } from '../../core/input-error.js'
import type { Fold } from '../../core/ledger/fold.js'
import { clip, figure, plural } from '../../core/text/clip.js'
import type { ConversationInfo, Store } from '../../store/store.js'
import { readSettings } from '../settings.js'
import { loadConversation } from '../stored.js'
import type { Task } from './board.js'
import { CAPSULE_LENGTH, capsuleOf, renderContinuity } from './capsule.js'
import { type Continuity, continuityOf, foldOfWork, isMidTurn } from './continuity.js'
import { post } from './mailbox.js'
import { describePressure, type HostUsage, type Pressure, percent, pressureOf } from './pressure.js'
import type { NowRequest } from './prose.js'
import { CONTINUITY, LONGEST_BODY, record } from './record.js'
import { SNAPSHOT_VERSION, type Snapshot, writeSnapshot } from './snapshot.js'
import { awaitsAnswer } from './warning.js'
import { jobsIn, keyOf, type WorkInFlight, workInFlight, workLine } from './work-in-flight.js'

export interface HostState extends HostUsage {
  /** Background jobs and subagents. Default: those that the log shows as running. */
  jobs?: readonly Task[]
  /** Default: as the log shows. */
  isMidTurn?: boolean
  /** The caller is not the host. The request is left for the host, which checks again before it compacts. */
  isElsewhere?: boolean
}

export interface NowResult {
  /** Only on `ready` is the host to compact. `waiting` has left the request for the turn's end. */
  status: 'ready' | 'needs-confirmation' | 'waiting' | 'nothing-to-gain' | 'blocked'
  /** For the operator. */
  message: string
  pressure: Pressure
  work?: WorkInFlight
  /** On `needs-confirmation`: the request to make once the operator has agreed. */
  confirmation?: NowRequest
  /** On `ready`: the paths of what was written. */
  note?: string
  snapshot?: string
}

const MOST_SHOWN = 20

/** Steps 1 and 2 of /compact-now: checks the work in flight and the pressure, and then writes the note and the snapshot. */
export async function compactNow(
  store: Store,
  id: string,
  request: NowRequest = {},
  host: HostState = {},
  home?: string,
): Promise<NowResult> {
  const settings = readSettings(home)
  const loaded = await loadConversation(store, id)
  const folded = foldOfWork(loaded)
  const pressure = await pressureOf(store, id, host, settings)
  const work = await workInFlight(host.jobs ?? jobsIn(folded.fold), loaded.info.folder, settings).catch(
    (error: unknown) => {
      if (error instanceof InputError) return error
      throw error
    },
  )
  if (work instanceof InputError)
    return {
      status: 'blocked',
      message: `Not compacting, since the task board is unreadable: ${work.message}`,
      pressure,
    }
  const result = (status: NowResult['status'], ...lines: string[]) => ({
    status,
    message: lines.join('\n'),
    pressure,
    work,
  })

  if (pressure.share < pressure.threshold && !request.force) {
    const verdict = `Below ${percent(pressure.threshold)} there is nothing to gain; --force compacts all the same.`
    return result('nothing-to-gain', `${describePressure(pressure)} ${verdict}`)
  }
  if (host.isMidTurn ?? isMidTurn(folded.fold)) {
    post(id, 'request', request, home)
    return result(
      'waiting',
      ...workLines(work),
      'The agent is mid-task, so the compaction waits for the end of its turn.',
    )
  }
  const inTheWay = [...work.live, ...work.unclassified].map(keyOf)
  const confirmed = new Set(request.confirmed)
  if (!request.yes && !inTheWay.every((key) => confirmed.has(key))) {
    const confirmation = { ...request, confirmed: inTheWay }
    const question = host.isElsewhere ? [] : [askToConfirm(id, confirmation, folded.fold, host, home)]
    return { ...result('needs-confirmation', ...workLines(work), ...question), confirmation }
  }

  const state = continuityOf(folded, work, request)
  const { snapshot, paths } = await save(loaded.info, state, home)
  if (host.isElsewhere) post(id, 'request', request, home)
  else post(id, 'capsule', capsuleOf(snapshot, CAPSULE_LENGTH), home)
  const counts = [
    plural(state.active_decisions.length, 'decision'),
    plural(state.active_tasks.length, 'active task'),
    `${figure(state.deferred_tasks.length)} deferred`,
    plural(state.pending_approvals.length, 'pending approval'),
  ]
  return { ...result('ready', `Saved a note and a snapshot: ${counts.join(', ')}.`), ...paths }
}

/** Returns the question, and notes what an answer to it would confirm. */
function askToConfirm(id: string, request: NowRequest, fold: Fold, host: HostState, home?: string): string {
  if (host.isShownLate) return `To compact all the same, run /compact-now --yes${request.force ? ' --force' : ''}.`
  const takesBareYes = !awaitsAnswer(fold.dialogue.standing().reply?.text ?? '')
  post(id, 'offer', { request, takesBareYes }, home)
  return `Compact all the same? Answer "${takesBareYes ? 'yes' : 'yes, compact'}", or run /compact-now --yes.`
}

function workLines(work: WorkInFlight): string[] {
  const headings = { live: 'Live work', unclassified: 'Unknown status', deferred: 'Deferred' }
  return Object.entries(headings).flatMap(([name, heading]) => {
    const items = work[name as keyof WorkInFlight]
    const more = items.length > MOST_SHOWN ? [`  and ${figure(items.length - MOST_SHOWN)} more`] : []
    return items.length === 0
      ? []
      : [`${heading}:`, ...items.slice(0, MOST_SHOWN).map((item) => `  ${workLine(item)}`), ...more]
  })
}

/** The note comes first, so that no snapshot is ever without one. */
async function save({ id, title, folder }: ConversationInfo, state: Continuity, home?: string) {
  const fields = {
    title: clip(`Where the work stood: ${title ?? id}`, 200),
    body: renderContinuity(state, LONGEST_BODY / 2),
    target: clip(basename(folder ?? '') || id, 200),
    keywords: ['compact-now', 'resume'],
    source_task: id,
    attack_class: CONTINUITY,
  }
  const note = await record('learning', fields, { conversation: id, home })
  const created_at = new Date().toISOString()
  const snapshot: Snapshot = { version: SNAPSHOT_VERSION, session: id, folder, created_at, note: note.id, ...state }
  return { snapshot, paths: { note: note.path, snapshot: await writeSnapshot(snapshot, home) } }
}
