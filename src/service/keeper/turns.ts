/** Runs actions with the same key one after another. */
export class Turns {
  readonly #last = new Map<unknown, Promise<unknown>>()

  take<Result>(key: unknown, action: () => Promise<Result>): Promise<Result> {
    const result = (this.#last.get(key) ?? Promise.resolve()).then(action)
    const release = () => this.#last.get(key) === turn && this.#last.delete(key)
    const turn: Promise<unknown> = result.then(release, release)
    this.#last.set(key, turn)
    return result
  }

  async idle(): Promise<void> {
    await Promise.all(this.#last.values())
  }
}
