import { fields, parseJson } from '../../formats/json.js'
import type { Anchor } from './align.js'
import type { Mark } from './feed.js'

/** What is saved with a conversation about the reading of its transcript. */
export interface Cursor {
  /** The source's stamp when all of it was stored. */
  stamp?: string
  mark?: Mark
  anchor?: Anchor
  model?: string
  /** As the host reported them. */
  contextTokens?: number
  window?: number
  /** The running host gave the window, and knows better than its transcript. */
  isWindowGiven?: true
}

export const parseCursor = (text: string | undefined): Cursor => fields(parseJson(text ?? ''))
