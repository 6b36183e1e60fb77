import type { Entry, HostEntry, HumanEntry } from '../core/conversation/entry.js'
import { type Fields, isFields, isTooDeep, parseJson } from './json.js'

type Unplaced<Each> = Each extends Entry ? Omit<Each, 'message'> : never

/** An entry that has no message yet. */
export type Draft<Kind extends Entry['kind'] = Entry['kind']> = Unplaced<Extract<Entry, { kind: Kind }>>

export const host = (topic: HostEntry['topic'], text: string): Draft<'host'> => ({ kind: 'host', topic, text })

export const human = (channel: HumanEntry['channel'], text: string): Draft<'human'> => ({
  kind: 'human',
  channel,
  text,
})

export const isBlank = (text: string): boolean => !/\S/.test(text)

export const agent = (text: string | undefined): Draft<'agent'>[] =>
  text === undefined || isBlank(text) ? [] : [{ kind: 'agent', text }]

/** `input` is an object, an object as JSON text, or anything else, such as a patch. */
export function call(id: string, name: string, input: unknown): Draft<'call'> {
  return { kind: 'call', id, name, input: callInput(input) }
}

function callInput(input: unknown): Fields {
  if (isFields(input)) return input
  if (input === undefined || input === null || input === '') return {}
  const parsed = typeof input === 'string' && /^\s*\{/.test(input) ? parseJson(input) : undefined
  return isFields(parsed) && !isTooDeep(parsed) ? parsed : { input }
}
