import type { Cuts } from '../service/keeper/index.js'

export interface RecallArguments {
  ref?: number | string | null
  query?: string | null
  cursor?: string | null
}

/** What middleware needs of a store. It comes from `threadkeep/node`, so that middleware loads nothing of Node's. */
export interface MiddlewareStore {
  readonly cuts: Cuts
  /** The recall tool's answer. A fault in the arguments is an answer too, so that the model can correct it. */
  recall(conversationId: string, args: RecallArguments): Promise<string>
  close(): Promise<void>
}
