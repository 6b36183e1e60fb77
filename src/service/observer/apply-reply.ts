import type { Observed } from '../../core/conversation/control.js'
import { textTokens } from '../../core/tokens/text-tokens.js'
import type { Drop } from '../../observer/evidence.js'
import { ground } from '../../observer/ground.js'
import type { ModelFailure, ModelReply, Usage } from '../../observer/model.js'
import { readReply } from '../../observer/reply.js'
import type { Store } from '../../store/store.js'
import { afterFailure, failureOf, failureText, recovered } from './failure.js'
import type { CallOptions } from './options.js'
import { costSoFar, situationOf } from './situation.js'
import { charged, counted, FIRST_STATE, type ObserverState, type Pending, stateOf } from './state.js'

/** `error` is what was thrown, or its message. */
export type Answer = ModelReply | { error: unknown; status?: number }

export interface Applied {
  /** `stale`: the conversation was rewound, corrected or forgotten meanwhile, or another request took over. */
  status: 'applied' | 'failed' | 'stale'
  /** For the user. Each failure is told once. */
  notice?: string
  /** After a failure: why, and how soon it is worth asking again, if it is. */
  reason?: string
  retryInMs?: number
}

/** What a compressor that gives no confidence is taken to have. */
const USUAL_CONFIDENCE = 0.8
/** These show a model that makes things up, and not merely one that repeats itself. */
const INVENTED: Drop[] = ['no such entry', 'quote not found', 'wrong speaker', 'unknown name', 'echo']

export const usageOf = ({ text, usage }: ModelReply, input: number): Usage =>
  usage ?? { input, output: textTokens(text) }

/** Ends the request that is out, unless another has taken its place. */
function settle(
  store: Store,
  id: string,
  pending: Pending,
  change: (state: ObserverState, isCurrent: boolean) => { state: ObserverState; control?: Observed },
): Promise<boolean> {
  return store.changeObserver<ObserverState>(id, ({ pending: out, ...rest } = FIRST_STATE, revision) => {
    if (out?.ticket !== pending.ticket) return undefined
    const { state, control } = change(rest, revision === pending.log.revision)
    return { state, observed: control && { control, length: pending.log.length } }
  })
}

async function fail(
  store: Store,
  id: string,
  pending: Pending,
  failure: ModelFailure,
  usage?: Usage,
): Promise<Applied> {
  let applied: Applied = { status: 'stale' }
  // A request that timed out is billed, and one that was refused is not.
  const billed = usage ?? (failure.kind === 'timeout' ? { input: pending.inputTokens, output: 0 } : undefined)
  await settle(store, id, pending, (before) => {
    const { state, delay, isNews } = afterFailure(before, pending.model, failure, Date.now())
    const reason = failureText(pending.model, failure)
    const notice = `The observer is paused: ${reason} Nothing is lost, and compaction works without it.`
    applied = { status: 'failed', reason, retryInMs: delay, ...(isNews && { notice }) }
    return { state: billed ? charged(state, pending, billed) : state }
  })
  return applied
}

/** Takes in the answer to a request. Only edits that rest on the log change the ledger. */
export async function applyReply(
  store: Store,
  id: string,
  ticket: string,
  answer: Answer,
  options: Pick<CallOptions, 'live'> = {},
): Promise<Applied> {
  const { pending } = await stateOf(store, id)
  if (pending === undefined || pending.ticket !== ticket) return { status: 'stale' }
  if ('error' in answer) {
    const { error, status } = answer
    return fail(store, id, pending, failureOf(typeof error === 'string' ? { message: error, status } : error))
  }
  const reply = { ...answer, text: typeof answer.text === 'string' ? answer.text : '' }
  const usage = usageOf(reply, pending.inputTokens)
  const read = readReply(reply, 'edits')
  if (!('proposals' in read)) return fail(store, id, pending, read, usage)
  const { role, model, readTo } = pending
  const situation = await situationOf(store, id, options, [model])
  const { edits, dropped } = ground(read.proposals, situation.live.fold, pending)
  const invented = dropped.filter((drop) => INVENTED.includes(drop)).length / Math.max(1, edits.length + dropped.length)
  const confidence = role === 'compressor' ? (read.confidence ?? USUAL_CONFIDENCE) * (1 - invented / 2) : undefined
  let status: Applied['status'] = 'stale'
  await settle(store, id, pending, (before, isCurrent) => {
    const state = charged(recovered(before, model), pending, usage)
    if (!isCurrent) return { state }
    status = 'applied'
    const [afterRef, cost] = [pending.log.lastRef, costSoFar(situation, state)]
    return {
      state: counted(state, edits.length, dropped),
      control: { action: 'observe', afterRef, role, model, readTo, edits, confidence, cost },
    }
  })
  return { status }
}
