import { seededRandom } from '../../test/support/token-samples.js'

/** Random choices, the same for the same seed. */
export class Dice {
  readonly #random: () => number

  constructor(seed: number) {
    this.#random = seededRandom(seed)
  }

  /** A whole number from `least` to `most`, both included. */
  between(least: number, most: number): number {
    return least + Math.floor(this.#random() * (most - least + 1))
  }

  oneIn(count: number): boolean {
    return this.between(1, count) === 1
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)] as T
  }

  several<T>(least: number, most: number, make: (index: number) => T): T[] {
    return Array.from({ length: this.between(least, most) }, (_, index) => make(index))
  }

  hex(length: number): string {
    return this.several(length, length, () => this.between(0, 15).toString(16)).join('')
  }

  shuffled<T>(items: readonly T[]): T[] {
    return items
      .map((item) => ({ item, order: this.#random() }))
      .sort((a, b) => a.order - b.order)
      .map(({ item }) => item)
  }

  /** Deals `items` in random order, repeating none until all have been dealt. */
  deck<T>(items: readonly T[]): () => T {
    let left: T[] = []
    return () => {
      if (left.length === 0) left = this.shuffled(items)
      return left.pop() as T
    }
  }
}
