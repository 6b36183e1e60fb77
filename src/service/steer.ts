import type { Control, HumanControl } from '../core/conversation/control.js'
import { InputError } from '../core/input-error.js'
import { wordsOf } from '../core/ledger/controls.js'
import { type Correction, checkedText, controlFor, itemById, LONGEST } from '../core/ledger/correction.js'
import { type Fold, foldLog } from '../core/ledger/fold.js'
import { type Pin, spokenText } from '../core/ledger/statement.js'
import { figure } from '../core/text/clip.js'
import type { Store } from '../store/store.js'
import { entryText } from '../store/terms.js'
import { loadConversation, requireConversation } from './stored.js'

export interface Redirect {
  on?: string
  not?: string
}

export async function loadFold(store: Store, id: string): Promise<{ fold: Fold; controls: Control[] }> {
  const { conversation, controls } = await loadConversation(store, id)
  return { fold: foldLog(conversation.entries, undefined, controls), controls }
}

async function record(store: Store, id: string, control: HumanControl): Promise<HumanControl> {
  const timed = { ...control, time: new Date().toISOString() }
  await store.addControl(id, timed)
  return timed
}

export async function correct(store: Store, id: string, correction: Correction): Promise<HumanControl> {
  const { fold, controls } = await loadFold(store, id)
  return record(store, id, controlFor(correction, fold, controls))
}

/** With neither topic, it ends the last redirect. */
export async function redirect(store: Store, id: string, topics: Redirect): Promise<HumanControl> {
  if (typeof topics !== 'object' || Object.keys(topics ?? []).some((name) => name !== 'on' && name !== 'not'))
    throw new InputError('Give the topics as { on, not }.')
  const [on, not] = [topics?.on, topics?.not].map((topic) =>
    topic === undefined ? topic : checkedText(topic, 'topic'),
  )
  if (on !== undefined && on.toLowerCase() === not?.toLowerCase()) throw new InputError('The two topics are the same.')
  const { lastRef } = await requireConversation(store, id)
  return record(store, id, { action: 'redirect', on, not, afterRef: lastRef })
}

/** Pins a text, or the entry with a reference. */
export async function pin(store: Store, id: string, what: string | number): Promise<HumanControl> {
  const { fold } = await loadFold(store, id)
  const pinned = typeof what === 'number' ? await entryToPin(store, id, what) : { text: what }
  const text = checkedText(pinned.text, 'pin')
  const length = fold.pins.reduce((sum, each) => sum + each.text.length, text.length)
  if (length > LONGEST.pin)
    throw new InputError(
      `All pins together may have ${figure(LONGEST.pin)} characters, and would have ${figure(length)}. Drop one first.`,
    )
  return record(store, id, { action: 'pin', ...pinned, text, afterRef: fold.lastRef })
}

async function entryToPin(store: Store, id: string, ref: number): Promise<Omit<Pin, 'message'>> {
  const found = Number.isSafeInteger(ref) ? await store.locate(id, ref) : undefined
  const entry = found?.record.entries.find((each) => each.ref === ref)
  if (!entry) throw new InputError(`There is no entry ${ref}.`)
  const text = entry.kind === 'human' ? spokenText({ ...entry, message: 0 }) : entryText(entry)
  if (!/\S/.test(text)) throw new InputError(`Entry ${ref} has no text to pin.`)
  return { text, ref, origin: entry.kind === 'human' || entry.kind === 'agent' ? entry.kind : 'tool' }
}

export async function projectOf(store: Store, id: string): Promise<string> {
  const { folder } = await requireConversation(store, id)
  if (folder === undefined)
    throw new InputError(
      `The conversation "${id}" is in no project: neither its transcript nor the option "project" names one.`,
    )
  return folder
}

/** Makes a rule bind every conversation in the same folder, or with `holds` false, ends that. Returns the rule. */
export async function promote(store: Store, id: string, ruleId: string, holds = true): Promise<string> {
  const folder = await projectOf(store, id)
  const item = itemById((await loadFold(store, id)).fold, ruleId)
  if (item.kind !== 'rule') throw new InputError(`Only a rule can be promoted, and ${item.id} is none.`)
  if (holds && item.state !== 'active') throw new InputError(`${item.id} is ${item.state}. Restore it first.`)
  // A rule that is said again in other capitals is the same rule.
  const isSame = (text: string) =>
    wordsOf({ action: 'add-rule', text, afterRef: 0 })?.toLowerCase() === item.text.toLowerCase()
  const promoted = (await store.projectRules(folder)).find(isSame)
  if (!holds && promoted === undefined) throw new InputError(`${item.id} is not a rule of the project.`)
  await store.setProjectRule(folder, promoted ?? item.text, holds)
  return item.text
}
