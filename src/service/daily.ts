import { join } from 'node:path'
import type { Entry } from '../core/conversation/entry.js'
import { InputError } from '../core/input-error.js'
import { foldLog, isNumbered } from '../core/ledger/fold.js'
import { renderDaily } from '../core/live/daily-synthesis.js'
import { type ConversationDay, conversationDay } from '../core/live/day.js'
import type { ConversationInfo, Store } from '../store/store.js'
import { localClock } from './clock.js'
import { DAILY_SYNTHESIS, useDocumentFolder, writePrivately } from './document-files.js'
import { readSettings } from './settings.js'
import { loadConversation } from './stored.js'

export interface DailyOptions {
  /** `YYYY-MM-DD`, in this machine's time zone. Default: today. */
  date?: string
  /** Default: the data folder. */
  out?: string
}

const localDate = (time: string) => localClock(time).slice(0, 10)

/** Writes DAILY-SYNTHESIS.md for one day. */
export async function writeDailySynthesis(
  store: Store,
  { date = localDate(new Date().toISOString()), out }: DailyOptions = {},
): Promise<{ document: string; conversations: number }> {
  // Noon exists on every day, whatever the clocks do. A day past the month's end would roll over.
  if (!/^\d{4}-\d\d-\d\d$/.test(date) || localDate(`${date}T12:00`) !== date)
    throw new InputError(`"${date}" is not a date. Write it as YYYY-MM-DD.`)
  const days: ConversationDay[] = []
  for (const info of (await store.list()).reverse()) {
    const day = localDate(info.updatedAt) >= date ? await dayOf(store, info, date) : undefined
    if (day && day.exchanges.length > 0) days.push(day)
  }
  const document = join(await useDocumentFolder(out), DAILY_SYNTHESIS)
  await writePrivately(document, renderDaily(date, days, localClock))
  return { document, conversations: days.length }
}

async function dayOf(store: Store, info: ConversationInfo, date: string): Promise<ConversationDay | undefined> {
  const { conversation, controls } = await loadConversation(store, info.id)
  const { entries } = conversation
  const isTimed = entries.some(({ time }) => time !== undefined)
  // A log without times counts as of the day on which it last grew.
  const isOfTheDay = (entry: Entry) => {
    const time = isTimed ? entry.time : info.updatedAt
    return isNumbered(entry) && time !== undefined && localDate(time) === date
  }
  const first = entries.find(isOfTheDay)
  if (!first) return undefined
  const last = entries.findLastIndex(isOfTheDay)
  const end = entries.findIndex((entry, index) => index > last && isNumbered(entry) && entry.time !== undefined)
  const fold = foldLog(end < 0 ? entries : entries.slice(0, end), undefined, controls)
  const day = conversationDay(fold, first.ref ?? 1, { ...readSettings(), id: info.id, title: info.title })
  return { ...day, folder: day.folder ?? info.folder }
}
