/** An item of the ledger, named by its words: its id could mean another item on another branch. */
export interface ItemKey {
  /** Its id when the control was made, by which the human can restore it. */
  id?: string
  kind: string
  text: string
}

/** A correction that the human made to the ledger, outside the conversation. */
export type Control = {
  /** The last entry at the time. It applies from there on, or at the end of a log that is shorter. */
  afterRef: number
  time?: string
} /** `ref` is given where the rule was said in a part of the log that is left out. A wish is only quoted. */ & (
  | { action: 'add-rule'; text: string; ref?: number; isWish?: true }
  | { action: 'reword'; item: ItemKey; text: string }
  | { action: 'drop' | 'lift' | 'restore'; item: ItemKey }
  /** `ref` and `origin` are given where the text is an entry of the log. */
  | { action: 'pin'; text: string; ref?: number; origin?: 'human' | 'agent' | 'tool' }
  /** With neither field, it ends the last redirect. */
  | { action: 'redirect'; on?: string; not?: string }
)
