import type { Answer, Methods } from './methods.js'

export type Ask = <Name extends keyof Methods>(
  method: Name,
  ...args: Parameters<Methods[Name]>
) => Promise<Awaited<ReturnType<Methods[Name]>>>

const COMPLAINT_KEPT = 4000

/** The plugin's end of a worker's pipes. It needs nothing of Node, since Claude Code's modules have none. */
export class WorkerLink {
  readonly #waiting = new Map<number | undefined, (answer: Answer) => void>()
  #calls = 0
  #unread = ''
  #complaint = ''
  #fault: string | undefined

  constructor(private readonly send: (line: string) => unknown) {}

  get hasEnded(): boolean {
    return this.#fault !== undefined
  }

  get isIdle(): boolean {
    return this.#waiting.size === 0
  }

  /** Rejects only where the worker is gone. */
  readonly ask: Ask = (method, ...args) =>
    new Promise((resolve, reject) => {
      if (this.hasEnded) return reject(new Error(this.#fault))
      const id = ++this.#calls
      this.#waiting.set(id, ({ result, error }) => {
        this.#waiting.delete(id)
        if (error === undefined) resolve(result as never)
        else reject(new Error(error))
      })
      // JSON would turn an argument that is left out into null.
      this.send(`${JSON.stringify({ id, method, args: args.filter((each) => each !== undefined) })}\n`)
    })

  receive(stream: 'stdout' | 'stderr', text: string): void {
    if (stream === 'stderr') {
      this.#complaint = (this.#complaint + text).slice(-COMPLAINT_KEPT)
      return
    }
    const lines = (this.#unread + text).split('\n')
    this.#unread = lines.pop() ?? ''
    // A module preloaded by NODE_OPTIONS may print too.
    for (const line of lines.filter((each) => each.startsWith('{"id":'))) {
      const answer: Answer = JSON.parse(line)
      this.#waiting.get(answer.id)?.(answer)
    }
  }

  end(how: string): void {
    const cause = /^\w*Error\b.*/m.exec(this.#complaint)?.[0] ?? how
    this.#fault ??= `Its process ended (${cause}). Run "threadkeep doctor".`
    for (const settle of [...this.#waiting.values()]) settle({ error: this.#fault })
  }
}
