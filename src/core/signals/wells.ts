import type { Fold } from '../ledger/fold.js'
import { excerpt } from '../text/excerpt.js'
import { attention, fading, withoutSecrets } from './attention.js'
import { covers, type Thread } from './threads.js'

/** Something that holds attention. */
export interface GravityWell {
  name: string
  kind: 'topic' | 'file' | 'symbol'
  /** From 0 to 1. */
  strength: number
  /** Where it was last touched. */
  ref: number
}

const WEAKEST = 0.1
const MOST_NAMES = 30
/** How many moments back a topic still counts. */
const HORIZON = 500

/** The topics, and then the files and symbols, each strongest first. */
export function wellsOf(fold: Fold, threads: readonly Thread[]): GravityWell[] {
  return [...topicWells(fold, threads), ...nameWells(fold)]
    .filter(({ strength }) => strength >= WEAKEST)
    .map((well) => ({ ...well, strength: Math.round(well.strength * 100) / 100 }))
}

/** The working set's own scores. A name that the agent only saw in a result means nothing to the human. */
function nameWells({ work, dialogue }: Fold): GravityWell[] {
  const used = attention([...work.remembered, ...dialogue.moments]).filter(({ use }) => use !== 'seen in results')
  return withoutSecrets(used.slice(0, MOST_NAMES))
    .filter(({ name, seenIn }) => !/^[\da-f]+$/.test(name) && !isFolder(name, seenIn))
    .map(({ name, strength, ref }) => ({
      name: excerpt(name, 80),
      kind: name.includes('.') ? 'file' : 'symbol',
      strength,
      ref,
    }))
}

const isFolder = (name: string, text: string) => text.includes(`${name}/`) || text.includes(`${name}\\`)

/** A thread's share of what happened lately, fading as a mention does. */
function topicWells({ dialogue }: Fold, threads: readonly Thread[]): GravityWell[] {
  const recent = dialogue.moments.slice(-HORIZON).reverse()
  const weightIn = (thread?: Thread) =>
    recent.reduce((sum, { ref }, ago) => sum + (!thread || covers(thread, ref) ? fading(ago) : 0), 0)
  const whole = weightIn()
  return threads
    .filter(({ lastRef }) => lastRef >= (recent.at(-1)?.ref ?? 0))
    .map(
      (thread): GravityWell => ({
        name: thread.name,
        kind: 'topic',
        strength: weightIn(thread) / whole,
        ref: thread.lastRef,
      }),
    )
    .sort((a, b) => b.strength - a.strength)
}
