import { InputError } from '../../core/input-error.js'
import { ConflictError, NotFoundError } from '../../service/channels/errors.js'
import { StoreError } from '../../store/store-error.js'
import type { Folding } from './tasks.js'

export interface ThreadData {
  home: string
  /** A PostgreSQL URL. With none, the store is the data folder's. */
  database?: string
}

export interface Call {
  serial: number
  task: keyof Folding
  args: unknown[]
}

export type Answer = { serial: number } & ({ result: unknown } | { error: SentError })

/** These decide a reply's status, and a copy between threads loses an error's class and its code. Subclasses first. */
const CLASSES = [NotFoundError, ConflictError, StoreError, InputError, Error]

type SentError = Pick<NodeJS.ErrnoException, 'name' | 'message' | 'stack' | 'code'> & { kind: number }

export function sendable(thrown: unknown): SentError {
  const error: NodeJS.ErrnoException = thrown instanceof Error ? thrown : new Error(String(thrown))
  const { name, message, stack, code } = error
  return { kind: CLASSES.findIndex((each) => error instanceof each), name, message, stack, code }
}

export const received = ({ kind, ...fields }: SentError): Error => Object.assign(new (CLASSES[kind] ?? Error)(), fields)
