import type { Clock } from '../core/live/markdown.js'

/** To the minute, in the user's time zone. */
export const localClock: Clock = (time) => {
  const date = new Date(time)
  if (Number.isNaN(date.getTime())) return 'unknown time'
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ')
}
