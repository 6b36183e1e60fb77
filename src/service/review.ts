import type { Observed } from '../core/conversation/control.js'
import { InputError } from '../core/input-error.js'
import type { Edit } from '../core/ledger/observation.js'
import { reviewerRequest } from '../observer/asked-prompts.js'
import type { Point } from '../observer/ground.js'
import { LENSES, type Lens } from '../observer/instructions.js'
import type { Store } from '../store/store.js'
import { LiveFold } from './ingest/live-fold.js'
import { type Asked, ask } from './observer/ask.js'
import { type CallOptions, noModel, setupOf } from './observer/options.js'
import { FIRST_STATE, type ObserverState } from './observer/state.js'
import { resume } from './resume.js'
import { withSettings } from './settings.js'

export type { Lens }

export interface ReviewOptions extends Pick<CallOptions, 'model' | 'timeout' | 'signal' | 'home'> {
  /** Each is a request of its own to each model. Default: all five, and with several models, all in one request. */
  lenses?: readonly Lens[]
  /** The size of the briefing. */
  budget?: number
}

export interface Verdict extends Asked {
  model: string
  lens?: Lens
}

export interface Review {
  briefing: string
  verdicts: Verdict[]
  /** From 0 to 1. Undefined where no reviewer answered. */
  confidence?: number
  /** Whether it now counts in the conversation's confidence and flags. */
  isRecorded: boolean
}

const ALL_LENSES = Object.keys(LENSES) as Lens[]
const DOUBT = { high: 1, medium: 0.4, low: 0.1 }
/** One grave fault is enough to ask the human, however many reviewers missed it. */
const AFTER_GRAVE_FAULT = 0.55
const MOST_FLAGS = 5

const worstOf = (points: readonly Point[]) => Math.max(0, ...points.map(({ severity }) => DOUBT[severity]))

function confidenceOf(verdicts: readonly Verdict[]): number {
  const doubts = verdicts.map(({ points }) => worstOf(points))
  const mean = 1 - doubts.reduce((sum, doubt) => sum + doubt, 0) / doubts.length
  return Math.round(Math.min(mean, doubts.includes(DOUBT.high) ? AFTER_GRAVE_FAULT : 1) * 100) / 100
}

export const reviewerName = ({ model, lens }: Verdict): string => (lens ? `${model}, ${lens}` : model)

/** One flag for each entry at issue, the gravest first. */
function flagsOf(verdicts: readonly Verdict[]): Edit[] {
  const points = verdicts.flatMap(({ points }) => points).sort((a, b) => DOUBT[b.severity] - DOUBT[a.severity])
  return points
    .filter((point) => point === points.find(({ refs }) => refs[0] === point.refs[0]))
    .slice(0, MOST_FLAGS)
    .map(({ text, severity, refs }) => {
      const agreeing = verdicts.filter(({ points }) => points.some((point) => point.refs[0] === refs[0])).length
      const found = `${agreeing} of ${verdicts.length} in a review found fault with the briefing`
      return { kind: 'flag', flag: { kind: 'disagreement', severity, text: `${found}: ${text}`, refs } }
    })
}

/** Each observation raises the revision by one, so this changes with everything but the observer's own work. */
async function basisOf(store: Store, id: string): Promise<{ revision: number; basis: number }> {
  const revision = await store.revision(id)
  return { revision, basis: revision - (await store.observations(id)).length }
}

/** Has models check the briefing that a compaction would now give against the log. */
export async function review(store: Store, id: string, options: ReviewOptions = {}): Promise<Review> {
  const { lenses, budget, ...rest } = options
  if (
    lenses !== undefined &&
    !(Array.isArray(lenses) && lenses.length > 0 && lenses.every((lens) => ALL_LENSES.includes(lens)))
  )
    throw new InputError(`The lenses must be among: ${ALL_LENSES.join(', ')}.`)
  const setup = setupOf(rest)
  const models = setup.compressors
  if (models.length === 0) throw noModel()
  const { basis } = await basisOf(store, id)
  const { text: briefing, receipt } = await resume(store, id, withSettings({ budget }, options.home))
  if (receipt.refusal) throw new InputError(`There is no briefing to review. ${receipt.refusal.reason}`)
  const live = new LiveFold(store, id)
  await live.catchUp()
  const { fold, length } = live

  const turns = lenses ? [...new Set<Lens>(lenses)] : models.length > 1 ? [undefined] : ALL_LENSES
  const byModel = models.map(async (model) => {
    const verdicts: Verdict[] = []
    // In turn, since a local server answers one at a time. A model that has failed is not asked again.
    for (const lens of turns) {
      if (verdicts.at(-1)?.failure) break
      const write = (room: number) => reviewerRequest(fold, briefing, lens ? [lens] : ALL_LENSES, room)
      verdicts.push({ model: model.name, lens, ...(await ask({ store, id, fold }, model, write, setup)) })
    }
    return verdicts
  })
  const verdicts = (await Promise.all(byModel)).flat()
  const answered = verdicts.filter(({ failure }) => !failure)
  if (answered.length === 0) return { briefing, verdicts, isRecorded: false }

  const confidence = confidenceOf(answered)
  const model = [...new Set(answered.map((each) => each.model))].join(', ')
  const control: Observed = {
    action: 'observe',
    afterRef: fold.lastRef,
    role: 'reviewer',
    model,
    edits: flagsOf(answered),
    confidence,
  }
  const now = await basisOf(store, id)
  const isRecorded = await store.changeObserver<ObserverState>(id, (state = FIRST_STATE, revision) =>
    now.basis === basis && revision === now.revision ? { state, observed: { control, length } } : undefined,
  )
  return { briefing, verdicts, confidence, isRecorded }
}
