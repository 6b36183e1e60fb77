import fc from 'fast-check'
import { expect } from 'vitest'
import { InputError } from '../../src/index.js'

/** Runs a property with a fixed seed, `weight` times for each of `RUNS`. */
export async function fuzz<Input>(inputs: fc.Arbitrary<Input>, weight: number, check: (input: Input) => unknown) {
  const property = fc.asyncProperty(inputs, async (input) => void (await check(input)))
  await fc.assert(property, { seed: 9, numRuns: Math.ceil(Number(process.env.RUNS ?? 80) * weight) })
}

/** The result, or undefined after a clear `InputError`. Any other failure is a fault. */
export async function unlessRefused<Result>(read: () => Result | Promise<Result>): Promise<Result | undefined> {
  try {
    return await read()
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    expect(error.message).toMatch(/^.{12,700}$/s)
    expect(error.message).not.toMatch(/\[object |call stack|is not a function|Cannot read properties/)
    return undefined
  }
}

const anywhere = fc.noBias(fc.nat(2 ** 24))
const changes = <Value>(values: fc.Arbitrary<Value>) =>
  fc.array(fc.tuple(anywhere, anywhere, fc.noBias(fc.nat(5)), values), { minLength: 1, maxLength: 4 })

const ODD_TEXT = [
  ...'{}[]",:\\\n\r\t #*&!|>`\'-0é漢🎉\0\u2028\uFEFF',
  ...['\ud83d', '\r\n', '\n\n', '\n  ', '//', '/*', '```', '---\n', 'null', '1e999', '__proto__', 'constructor'],
]

/** The text cut short, or with pieces dropped, repeated, moved and put in. */
export const mutatedText = (text: string, words: readonly string[] = []): fc.Arbitrary<string> =>
  changes(fc.constantFrom(...ODD_TEXT, ...words)).map((all) =>
    all.reduce((before, [place, other, kind, word]) => {
      const [at, from] = [place % (before.length + 1), other % (before.length + 1)]
      const [head, tail] = [before.slice(0, at), before.slice(at)]
      if (kind === 0) return head + tail.slice(1 + (other % 20))
      if (kind === 1) return head + before.slice(from, from + 60) + tail
      if (kind === 2) return head + word + tail.slice(1)
      return kind === 3 && other % 3 === 0 ? head : head + word + tail
    }, text),
  )

const ODD_VALUES = [
  ...[null, true, false, 0, -1, 1.5, 1e308, '', ' ', '\0', '\ud83d', '__proto__', 'constructor', 'toString'],
  ...[[], {}, [null], [[]], [{}], [''], [1], { length: 1e9 }, { toString: 1 }, [{ toString: 1 }]],
]

type Holder = Record<string, unknown>

const slotsIn = (value: unknown): [Holder, string][] =>
  typeof value === 'object' && value !== null
    ? Object.entries(value).flatMap(([key, inner]) => [[value as Holder, key], ...slotsIn(inner)])
    : []

/** A copy of some JSON with members dropped, repeated, added, or replaced by odd values and by other members. */
export const mutatedJson = (json: unknown, words: readonly string[] = ['type']): fc.Arbitrary<unknown> =>
  changes(fc.oneof(fc.constantFrom<unknown>(...ODD_VALUES), fc.noBias(fc.constantFrom(...words)))).map((all) => {
    const root = { json: structuredClone(json) }
    for (const [place, other, kind, value] of all) {
      const slots = slotsIn(root)
      const [holder, key] = slots[place % slots.length] as [Holder, string]
      const [source, name] = slots[other % slots.length] as [Holder, string]
      const copy = structuredClone(kind === 2 || (kind === 1 && place % 2) ? source[name] : value)
      if (kind > 1 || holder === root) holder[key] = copy
      else if (Array.isArray(holder)) holder.splice(Number(key), 1 - kind, ...(kind ? [copy] : []))
      else if (kind === 0) delete holder[key]
      else holder[words[other % words.length] as string] = copy
    }
    return root.json
  })

/** Both kinds of damage to a JSON file. */
export const mutatedFile = (json: unknown, words?: readonly string[]): fc.Arbitrary<string> =>
  fc.oneof(
    mutatedText(JSON.stringify(json, null, 2), words),
    mutatedJson(json, words).map((value) => JSON.stringify(value)),
  )
