import type { Compaction, Settings } from '../../core/compaction/compact-conversation.js'
import type { Conversation } from '../../core/conversation/conversation.js'
import { DIALECTS } from '../../formats/dialects/index.js'
import type { ApiFormat } from '../../formats/format-name.js'
import type { Fields } from '../../formats/json.js'
import { withoutCacheMarks } from './cache-marks.js'
import { Recent } from './recent.js'
import { bytesOf } from './snapshot.js'

/** A history after its leading system messages. */
export interface Path {
  format: ApiFormat
  scope?: string
  conversation?: string
  messages: readonly Fields[]
  /** For each message, a key that stands for it, all before it, the scope and the conversation's name. */
  keys: readonly string[]
}

/** A change further back is an edit, and not the client's habit. */
export const MOST_UNSETTLED = 8

/** A compaction as later requests apply it: `messages` take the place of the path's first `length`. */
export interface Cut {
  length: number
  messages: readonly Fields[]
  /** Estimated. */
  tokens: number
  /** The human has pinned, corrected or forgotten something since. */
  isOutdated?: boolean
}

/** How full the context was at a request. */
export interface Fill {
  model?: string
  window?: number
  contextTokens: number
  /** The size at which it is compacted. */
  fullAt: number
}

export type Compactor = (conversation: Conversation, stored?: Pick<Settings, 'controls'>) => Compaction

/** Where a keeper remembers its cuts. */
export interface Cuts {
  /** The latest cut of a prefix of this path. */
  find(path: Path): Promise<Cut | undefined>
  /** Compacts the path's first `length` messages, and remembers the cut if there is one. */
  compact(path: Path, length: number, compactor: Compactor): Promise<Compaction>
  /** Keeps the originals, and returns the conversation's id. Only a store can. `fill` comes once the reply has ended. */
  save?: (path: Path, fill?: Fill) => Promise<string | undefined>
}

export function cutOf(format: ApiFormat, length: number, output: readonly unknown[]): Cut {
  const messages = (output as Fields[]).map(withoutCacheMarks)
  return { length, messages, tokens: messages.reduce((sum, message) => sum + DIALECTS[format].tokens(message), 0) }
}

export const MOST_BYTES_OF_CUTS = 32 * 2 ** 20

/** A cut that has been dropped is made anew by the next request, which costs the provider's cache and nothing else. */
export function cutsInMemory(): Cuts {
  const cuts = new Recent<string, Cut>(MOST_BYTES_OF_CUTS)
  return {
    async find({ keys }) {
      const key = keys.findLast((each) => cuts.get(each))
      return key === undefined ? undefined : cuts.get(key)
    },
    async compact({ format, keys, messages: all }, length, compactor) {
      const [dialect, messages] = [DIALECTS[format], all.slice(0, length)]
      const result = compactor({ dialect, messages, entries: dialect.read(messages), overhead: 0 })
      if (result.status === 'compacted')
        cuts.set(keys[length - 1] as string, cutOf(format, length, result.messages), bytesOf(result.messages))
      return result
    },
  }
}
