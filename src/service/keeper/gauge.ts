import { PLAUSIBLE_SCALE } from '../usage.js'
import type { Rejection } from './rejection.js'

/** A short request is mostly the provider's own framing, which says little of its tokenizer. */
const PRIOR_TOKENS = 1000

/** What one conversation's replies have shown of its model: how it counts, and where it overflows. */
export class Gauge {
  #model: string | undefined
  #last = { estimated: 0, reported: 0 }
  /** The window, where the provider refused a request that should have fitted. */
  ceiling = Number.POSITIVE_INFINITY

  use(model: string | undefined): void {
    if (model === this.#model) return
    this.#model = model
    this.#last = { estimated: 0, reported: 0 }
    this.ceiling = Number.POSITIVE_INFINITY
  }

  /** The provider's tokens for each estimated one. */
  get scale(): number {
    return (this.#last.reported + PRIOR_TOKENS) / (this.#last.estimated + PRIOR_TOKENS)
  }

  /** The provider's count for a request of this estimate. */
  tokens(estimate: number): number {
    const { estimated, reported } = this.#last
    return Math.ceil(estimate < estimated ? estimate * this.scale : reported + (estimate - estimated) * this.scale)
  }

  note(estimated: number, reported: number): void {
    // Some servers count only what they did not have cached, or what was left after they cut the front off.
    if (reported < estimated * PLAUSIBLE_SCALE.least) return
    this.#last = { estimated, reported: Math.min(reported, (estimated + PRIOR_TOKENS) * PLAUSIBLE_SCALE.most) }
  }

  /** The request and its reply take more than the window, whatever was estimated or listed. */
  noteOverflow(estimated: number, reply: number, { window, tokens }: Rejection): void {
    this.note(estimated, tokens ?? Math.max(this.tokens(estimated), (window ?? 0) - reply))
    this.ceiling = Math.min(this.ceiling, window ?? this.tokens(estimated) + reply)
  }
}
