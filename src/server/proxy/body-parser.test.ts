import fc from 'fast-check'
import { expect, test } from 'vitest'
import { BodyParser } from './body-parser.js'

const PADDING = { text: 'é'.repeat(70_000) }
const parse = (json: string, parser = new BodyParser(), scope = '') => parser.parse(Buffer.from(json), 'input', scope)

test('keeps the bytes of all that stays', () => {
  const json =
    '{ "seed": 12345678901234567891, "\\u0069nput" : [1, {"id": 98765432109876543211, "x": 1.0}] , "z": "\\\\" }'
  const parsed = parse(json)
  expect(parsed?.with(['new', parsed.messages[1]]).toString()).toBe(json.replace('[1,', '["new",'))
})

test('reuses the messages that the same caller has sent before, and no others', () => {
  const parser = new BodyParser()
  const messagesOf = (input: unknown[], scope?: string) => parse(JSON.stringify({ input }), parser, scope)?.messages
  const first = messagesOf([PADDING, { n: 1 }, { n: 2 }, { n: 3 }])
  expect(messagesOf([PADDING, { n: 1 }, { n: 2 }, { n: 3 }], 'another')?.[0]).not.toBe(first?.[0])
  const edited = messagesOf([PADDING, { n: 1 }, { n: 9 }, { n: 3 }])
  expect(edited?.map((message, at) => message === first?.[at])).toEqual([true, true, false, false])
})

test.each(['1,]}', '1,2', '1,"2]}', '1,2}', '1,2]}x', '1,2],"input":[3]}', '1,2],"input":3}'])(
  'refuses a list that ends in %s, whether or not its start is known',
  (ending) => {
    const parser = new BodyParser()
    const start = `{"input":[${JSON.stringify(PADDING)},`
    expect(() => parse(start + ending, parser)).toThrow(/not a JSON object|twice/)
    parse(`${start}1,2]}`, parser)
    expect(() => parse(start + ending, parser)).toThrow(/not a JSON object|twice/)
  },
)

test.each(['', '[[1]]', '{"input":"Hi.","other":[1]}', '{"x":{"input":[1]}}', '{"input":{"a":[1]}}', '{"a":"'])(
  'finds no list in %s',
  (json) => expect(parse(json)).toBeUndefined(),
)

test('agrees with JSON.parse, whatever it has read before', () => {
  const tricky = fc.string({ unit: fc.constantFrom('"', '\\', ',', ':', '[', ']', '{', '}', 'input', '語') })
  const value = fc.oneof(tricky, fc.nat(20), fc.jsonValue(), fc.record({ input: fc.array(tricky) }))
  const edit = fc.record({ first: value, dropped: fc.nat(3), added: fc.array(value, { maxLength: 4 }), last: value })
  fc.assert(
    fc.property(fc.array(edit, { minLength: 2, maxLength: 5 }), fc.nat(2), (edits, indent) => {
      const parser = new BodyParser()
      let input: unknown[] = [PADDING, 1, 2, 3]
      for (const { first, dropped, added, last } of edits) {
        input = [...input.slice(0, Math.max(0, input.length - dropped)), ...added]
        const json = JSON.stringify({ first, input, last }, null, indent)
        const parsed = parse(json, parser)
        expect(parsed?.body).toEqual(JSON.parse(json))
        const messages = [{ role: 'user' }, ...(parsed?.messages.slice(1) ?? [])]
        expect(JSON.parse(String(parsed?.with(messages)))).toEqual({ ...JSON.parse(json), input: messages })
      }
    }),
    { seed: 7, numRuns: 150 },
  )
})
