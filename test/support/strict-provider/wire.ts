import { isDeepStrictEqual } from 'node:util'

export type Json = Record<string, unknown>

/** Each fault starts with the number of the rule that it breaks. */
export type Checker = (messages: Json[], original: Json[] | undefined) => string[]

export const object = (value: unknown): Json => (typeof value === 'object' && value !== null ? (value as Json) : {})

export const items = (value: unknown): Json[] => (Array.isArray(value) ? value.map(object) : [])

export const same = isDeepStrictEqual

export const sameMembers = (one: unknown[], other: unknown[]): boolean =>
  same(one.map(String).sort(), other.map(String).sort())

/** How many messages at the start are exactly the original's. */
export function unchangedPrefix(messages: Json[], original: Json[]): number {
  const changed = messages.findIndex((message, index) => !same(message, original[index]))
  return changed < 0 ? messages.length : changed
}

/** The keys of things that the original has too, but with other content. */
export function edited(things: Json[], originals: Json[], keyOf: (thing: Json) => unknown): string[] {
  const before = new Map(originals.map((thing) => [keyOf(thing), thing]))
  return things
    .filter((thing) => keyOf(thing) !== undefined && before.has(keyOf(thing)) && !same(thing, before.get(keyOf(thing))))
    .map((thing) => String(keyOf(thing)))
}

export function hasBrokenText(value: unknown): boolean {
  if (typeof value === 'string') return !value.isWellFormed()
  return Object.values(object(value)).some(hasBrokenText)
}
