export const CHANGE_TYPES = [
  'messages',
  'summary',
  'undo',
  'ledger',
  'updated',
  'deleted',
  'settings',
  'reset',
] as const

/** That something changed, never what it says. After a `reset`, any change may have been missed. */
export interface Change {
  type: (typeof CHANGE_TYPES)[number]
  conversation?: string
}

export type ChangeListener = (change: Change) => void
export type StopListening = () => Promise<void>
