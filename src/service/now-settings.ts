import { isFields } from '../formats/json.js'
import type { Requirement } from './options.js'

export const STATUS_CLASSES = ['live', 'deferred', 'finished'] as const
export type Vocabulary = Record<(typeof STATUS_CLASSES)[number], string[]>

export interface NowSettings {
  /** The task board, relative to the project's folder. */
  board?: string
  /** Each list that is given replaces the default one. */
  statuses?: Partial<Vocabulary>
  /** The share of the window from which /compact-now has something to gain. */
  pressureThreshold?: number
}

export const NOW_DEFAULTS = {
  board: '_state/active-tasks.json',
  statuses: {
    live: ['in_flight', 'in-flight', 'dispatched', 'queued', 'pending', 'review-required'],
    deferred: ['blocked', 'needs_review', 'needs_human', 'needs_rework', 'timed_out', 'work-done-no-envelope'],
    finished: ['complete', 'completed', 'closed', 'superseded', 'cancelled', 'blocked_final'],
  },
  pressureThreshold: 0.6,
} satisfies Required<NowSettings>

export const statusKey = (status: string): string => status.trim().toLowerCase()

const isText = (value: unknown): value is string => typeof value === 'string' && /\S/.test(value)

function isVocabulary(value: unknown): boolean {
  if (!isFields(value) || !Object.keys(value).every((name) => STATUS_CLASSES.some((each) => each === name)))
    return false
  const lists = Object.values(value)
  if (!lists.every((list) => Array.isArray(list) && list.every(isText))) return false
  const words = (lists as string[][]).flatMap((list) => [...new Set(list.map(statusKey))])
  return new Set(words).size === words.length
}

export const NOW_SETTINGS: Record<keyof NowSettings, Requirement> = {
  board: [isText, "the path of a JSON file, relative to the project's folder"],
  statuses: [isVocabulary, 'an object with lists of words under live, deferred or finished, and no word in two lists'],
  pressureThreshold: [(value) => typeof value === 'number' && value > 0 && value < 1, 'a share, such as 0.6'],
}
