import type { Conversation } from '../core/conversation/conversation.js'
import type { FormatName } from './format-name.js'

/** A conversation, with what is needed to hand messages back in the form that it came in. */
export interface Source extends Conversation {
  format: FormatName
  /** The model named by the body or transcript. */
  model?: string
  /** The input's container holding these messages: a request body with its other fields untouched, or a bare list. */
  wrap(messages: readonly unknown[]): unknown
}
