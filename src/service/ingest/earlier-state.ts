import type { Draft } from '../../formats/draft.js'
import type { LogRecord } from '../../store/store.js'

const firstEntry = (records: readonly LogRecord[]): Draft | undefined =>
  records.find(({ entries }) => entries[0]?.kind !== 'place')?.entries[0]

/**
 * A truncated file can end on entries that its lost lines took back: a rewound branch, a queued message, a prompt that
 * turned out to be the host's, a reply that was still growing. Given each side from where the two differ, this
 * tells such an ending from an edit.
 */
export function isEarlierState(read: readonly LogRecord[], stored: readonly LogRecord[]): boolean {
  const [early, late] = [firstEntry(read), firstEntry(stored)]
  if (early?.kind === 'human' && late?.kind === 'host' && late.text === early.text) return true
  if (early?.kind === 'agent' && late?.kind === 'agent' && early.time === late.time)
    return late.text.startsWith(early.text)
  return Date.parse(early?.time ?? '') < Date.parse(late?.time ?? '')
}
