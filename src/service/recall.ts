import type { HumanControl } from '../core/conversation/control.js'
import type { Attachment, Entry } from '../core/conversation/entry.js'
import { InputError } from '../core/input-error.js'
import { textTokens } from '../core/tokens/text-tokens.js'
import type { Draft } from '../formats/draft.js'
import { defined } from '../formats/json.js'
import type { Store } from '../store/store.js'
import { type PageOptions, pageOf, startThatFits } from './recall-page.js'
import { requireConversation } from './stored.js'

export interface RecalledPart {
  ref: number
  kind: Entry['kind'] | 'control'
  /** A call's tool, a result's outcome, a command's name, an answer's question, or a control's action. */
  label?: string
  time?: string
  /** Exact. A call's arguments are JSON. A part that does not fit continues on the next page. */
  text: string
  attachments?: Attachment[]
}

export interface RecallPage {
  parts: RecalledPart[]
  /** The cursor of the next page, if there is one. */
  next?: string
}

const RECORDS_AT_A_TIME = 16

/** `12`, or as a briefing writes it. */
export function referenceOf(given: number | string): number {
  const digits = /^\[?#?(\d{1,9})\]?$/.exec(String(given))?.[1]
  if (digits === undefined) throw new InputError(`"${given}" is not a reference. Give a whole number, such as 12.`)
  return Number(digits)
}

/** The original at a reference, a call's result, and the controls that were made there. Nothing is redacted. */
export async function recall(
  store: Store,
  id: string,
  reference: number | string,
  options: PageOptions = {},
): Promise<RecallPage> {
  const { room, offset } = pageOf(options)
  const ref = referenceOf(reference)
  const { lastRef } = await requireConversation(store, id)
  const controls = (await store.controls(id)).filter(({ afterRef }) => Math.min(afterRef, lastRef) === ref)
  const parts = [...(await originals(store, id, ref)).map(partOf), ...controls.map((each) => controlPart(each, ref))]
  if (parts.length === 0)
    throw new InputError(`The conversation "${id}" has no reference ${ref}; its last is ${lastRef}.`)
  return paged(parts, offset, room)
}

async function originals(store: Store, id: string, ref: number): Promise<Draft[]> {
  const found = await store.locate(id, ref)
  const entry = found?.record.entries.find((each) => each.ref === ref)
  if (!found || !entry) return []
  if (entry.kind !== 'call') return [entry]
  for (let from = found.position; ; from += RECORDS_AT_A_TIME) {
    const records = await store.read(id, from, RECORDS_AT_A_TIME)
    for (const later of records.flatMap(({ entries }) => entries).filter((each) => (each.ref ?? 0) > ref)) {
      if (later.kind === 'result' && later.callId === entry.id) return [entry, later]
      // Some providers use an id again.
      if (later.kind === 'call' && later.id === entry.id) return [entry]
    }
    if (records.length === 0) return [entry]
  }
}

function partOf(entry: Draft): RecalledPart {
  const part = { ref: entry.ref ?? 0, kind: entry.kind, ...defined({ time: entry.time }) }
  if (entry.kind === 'call') return { ...part, label: entry.name, text: JSON.stringify(entry.input) }
  const text = 'text' in entry ? entry.text : ''
  if (entry.kind === 'result') return { ...part, ...defined({ label: entry.outcome }), text }
  if (entry.kind !== 'human') return { ...part, text }
  return { ...part, ...defined({ label: entry.command ?? entry.question, attachments: entry.attachments }), text }
}

function controlPart(control: HumanControl, ref: number): RecalledPart {
  const part = { ref, kind: 'control', label: control.action, ...defined({ time: control.time }) } as const
  if (control.action === 'redirect') return { ...part, text: JSON.stringify({ on: control.on, not: control.not }) }
  return { ...part, text: 'text' in control ? control.text : control.item.text }
}

/** A cursor counts characters, and one more for each part, so that an empty part has a place too. */
function paged(all: readonly RecalledPart[], offset: number, maxTokens: number): RecallPage {
  const parts: RecalledPart[] = []
  let [start, room] = [0, maxTokens]
  for (const part of all) {
    const from = Math.max(0, offset - start)
    if (from <= part.text.length) {
      const text = startThatFits(part.text.slice(from), room)
      room -= textTokens(text)
      if (room < 0 && parts.length > 0) return { parts, next: String(start) }
      parts.push({ ...part, text })
      if (from + text.length < part.text.length) return { parts, next: String(start + from + text.length) }
    }
    start += part.text.length + 1
  }
  return { parts }
}
