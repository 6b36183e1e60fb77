import { InputError } from '../../core/input-error.js'
import { StoreError } from '../../store/store-error.js'
import type { WatchEvent } from './watch-event.js'

export const RETRY_MS = 2000

const isGone = (error: unknown, file: string): boolean => {
  const { code, path } = error as NodeJS.ErrnoException
  return code === 'ENOENT' && path === file
}

/** A full disk is one problem, whichever file it stops. */
function messageOf(error: unknown): string {
  const { code, message } = error as NodeJS.ErrnoException
  const isFull = code === 'EDQUOT' || /no space left|disk is full/i.test(message)
  return isFull ? 'The disk is full. What is new will be stored once there is room.' : String(message)
}

/** Tells of each problem once, and says when a file that had one is to be tried again. */
export class Problems {
  readonly #failing = new Map<string, { retryAt: number; isTold: boolean }>()
  readonly #told = new Set<string>()

  constructor(private readonly tell: (event: WatchEvent) => void) {}

  /** For what belongs to no one transcript. */
  note(error: unknown): void {
    const message = messageOf(error)
    if (!this.#told.has(message)) this.tell({ kind: 'problem', message })
    this.#told.add(message)
  }

  /** A file that does not parse may be half written, so that is told only if it is the same when tried again. */
  fail(file: string, error: unknown, isRetry: boolean): void {
    const { isTold = false } = this.#failing.get(file) ?? {}
    const isBad = error instanceof InputError && !(error instanceof StoreError)
    if (isGone(error, file)) this.#failing.delete(file)
    else if (isBad && isRetry) {
      if (!isTold) this.tell({ kind: 'problem', source: file, message: error.message })
      this.#failing.set(file, { retryAt: Infinity, isTold: true })
    } else {
      if (!isBad) this.note(error)
      this.#failing.set(file, { retryAt: Date.now() + RETRY_MS, isTold })
    }
  }

  succeed(file: string): void {
    if (this.#failing.delete(file) && this.retries(Number.MAX_VALUE).length === 0) this.#told.clear()
  }

  retries(now = Date.now()): string[] {
    return [...this.#failing].flatMap(([file, { retryAt }]) => (retryAt <= now ? file : []))
  }
}
