/** A map that drops what was used longest ago, once its values weigh more than `capacity` together. */
export class Recent<Key, Value> {
  readonly #entries = new Map<Key, { value: Value; weight: number }>()
  #weight = 0

  constructor(private readonly capacity: number) {}

  get(key: Key): Value | undefined {
    const entry = this.#entries.get(key)
    if (entry) this.set(key, entry.value, entry.weight)
    return entry?.value
  }

  /** The newest value stays, however heavy. */
  set(key: Key, value: Value, weight = 1): void {
    this.delete(key)
    for (const oldest of this.#entries.keys()) {
      if (this.#weight + weight <= this.capacity) break
      this.delete(oldest)
    }
    this.#entries.set(key, { value, weight })
    this.#weight += weight
  }

  delete(key: Key): void {
    this.#weight -= this.#entries.get(key)?.weight ?? 0
    this.#entries.delete(key)
  }

  newestFirst(): Value[] {
    return Array.from(this.#entries.values(), ({ value }) => value).reverse()
  }
}
