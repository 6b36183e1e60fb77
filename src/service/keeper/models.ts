import { modelPrices, modelWindow, type Prices } from '../model-window.js'
import type { Policy } from './policy.js'
import { keyOf } from './prefix-key.js'
import { Recent } from './recent.js'

const MOST_MODELS = 200
const MOST_STATED = 10_000

function lookedUpOnce<Value>(lookUp: (model: string) => Promise<Value | undefined>) {
  const known = new Recent<string, Promise<Value | undefined>>(MOST_MODELS)
  return (model: string | undefined) => {
    if (model === undefined) return undefined
    const found = known.get(model) ?? lookUp(model)
    known.set(model, found)
    return found
  }
}

const listedWindow = lookedUpOnce(modelWindow)
const listedPrices = lookedUpOnce(modelPrices)

/** What is known of each model: from the options, from the catalogue, and from its provider's errors. */
export class Models {
  readonly #stated = new Recent<string, number>(MOST_STATED)

  constructor(private readonly policy: Policy) {}

  async window(model: string | undefined): Promise<number | undefined> {
    const { window = {} } = this.policy
    if (typeof window === 'number') return window
    return model !== undefined && Object.hasOwn(window, model) ? window[model] : listedWindow(model)
  }

  async prices(model: string | undefined): Promise<Prices | undefined> {
    return this.policy.prices ?? listedPrices(model)
  }

  /** For each scope apart, since accounts differ in what they may send. */
  noteWindow(scope: string | undefined, model: string | undefined, window: number): void {
    this.#stated.set(keyOf([scope, model]), window)
  }

  statedWindow(scope: string | undefined, model: string | undefined): number {
    return this.#stated.get(keyOf([scope, model])) ?? Number.POSITIVE_INFINITY
  }
}
