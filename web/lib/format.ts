export { figure, plural } from '../../src/core/text/clip.js'

const SHORT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 })
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' })
const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' })
const FULL = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' })

/** 12.4k */
export const short = (count: number): string => SHORT.format(count).replace('K', 'k')

/** Rounded down, so that nothing reads as over a threshold, or as 100% smaller, when it is not. */
export const percent = (share: number): string => `${Math.floor(share * 100 + 1e-9)}%`

/** A transcript's times are whatever its host wrote. */
export const isTime = (time: string | undefined): time is string => !Number.isNaN(Date.parse(time ?? ''))

export const fullTime = (time: string): string => FULL.format(new Date(time))

export function clock(time: string): string {
  const date = new Date(time)
  const isToday = date.toDateString() === new Date().toDateString()
  return isToday ? CLOCK.format(date) : `${DAY.format(date)}, ${CLOCK.format(date)}`
}

export function ago(time: string, now: number): string {
  const minutes = Math.floor((now - Date.parse(time)) / 60_000)
  if (minutes < 1) return 'just now'
  if (minutes < 60) return `${minutes} min ago`
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h ago`
  return `${Math.floor(minutes / 1440)} days ago`
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1)
