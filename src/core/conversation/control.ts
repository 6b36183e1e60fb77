import type { Observation } from '../ledger/observation.js'

/** An item of the ledger, named by its words: its id could mean another item on another branch. */
export interface ItemKey {
  /** Its id when the control was made, by which the human can restore it. */
  id?: string
  kind: string
  text: string
}

interface Placed {
  /** The last entry at the time. It applies from there on, or at the end of a log that is shorter. */
  afterRef: number
  time?: string
}

/** An edit to the ledger that was made outside the conversation. */
export type Control = HumanControl | Observed

export type Observed = Placed & Observation

export type HumanControl = Placed &
  /** `ref` is given where the rule was said in a part of the log that is left out. A wish is only quoted. */
  (
    | { action: 'add-rule'; text: string; ref?: number; isWish?: true }
    | { action: 'reword'; item: ItemKey; text: string }
    | { action: 'drop' | 'lift' | 'restore'; item: ItemKey }
    /** `ref` and `origin` are given where the text is an entry of the log. */
    | { action: 'pin'; text: string; ref?: number; origin?: 'human' | 'agent' | 'tool' }
    /** With neither field, it ends the last redirect. */
    | { action: 'redirect'; on?: string; not?: string }
  )

/** Only these may force a compaction: what the observer notes waits for the next one. */
export const humanControls = (controls: readonly Control[]): HumanControl[] =>
  controls.filter((control) => control.action !== 'observe')

/** Both in the order of the log. At the same entry the human has the last word. */
export function interleaved(controls: readonly Control[], observed: readonly Observed[]): Control[] {
  const all: Control[] = []
  let next = 0
  for (const control of controls) {
    for (; (observed[next]?.afterRef ?? Infinity) <= control.afterRef; next++) all.push(observed[next] as Observed)
    all.push(control)
  }
  return [...all, ...observed.slice(next)]
}
