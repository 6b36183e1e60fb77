import fc from 'fast-check'
import { expect, test } from 'vitest'
import { replaceList } from './replace-list.js'

test('keeps the text of all that stays', () => {
  const json = '{ "seed": 12345678901234567891, "messages": [1, {"id": 98765432109876543211, "x": 1.0}] , "z": "\\\\" }'
  const { messages } = JSON.parse(json)
  expect(replaceList(json, 'messages', messages, ['new', messages[1]])).toBe(json.replace('[1,', '["new",'))
})

test('takes the last of two fields with one name, however it is spelt', () => {
  const json = '{"input":[1,2],"\\u0069nput" :[3,4]}'
  expect(replaceList(json, 'input', [3, 4], [4])).toBe('{"input":[1,2],"\\u0069nput" :[4]}')
})

test('agrees with parsing and writing again', () => {
  const tricky = fc.string({ unit: fc.constantFrom('"', '\\', ',', ':', '[', ']', '{', '}', 'messages', 'é') })
  const value = fc.oneof(tricky, fc.jsonValue(), fc.record({ messages: fc.array(tricky) }))
  const bodies = fc.record({ first: value, messages: fc.array(value), last: value })
  fc.assert(
    fc.property(bodies, fc.nat(3), fc.nat(2), (made, dropped, indent) => {
      const json = JSON.stringify(made, null, indent)
      const body = JSON.parse(json)
      const messages = [{ role: 'user' }, ...body.messages.slice(dropped)]
      expect(JSON.parse(replaceList(json, 'messages', body.messages, messages))).toEqual({ ...body, messages })
    }),
    { seed: 7, numRuns: 300 },
  )
})
