import type { Cuts, StoredHistory } from '../service/keeper/index.js'
import type { RecallArguments } from '../service/keeper/recall-at.js'

export type { RecallArguments }

/** What middleware needs of a store. It comes from `threadkeep/node`, so that middleware loads nothing of Node's. */
export interface MiddlewareStore {
  readonly cuts: Cuts
  /** The recall tool's answer. A fault in the arguments is an answer too, so that the model can correct it. */
  recall(history: StoredHistory, args: RecallArguments): Promise<string>
  close(): Promise<void>
}
