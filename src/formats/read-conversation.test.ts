import { expect, test } from 'vitest'
import { API_FORMATS, render, turn } from '../../test/support/histories/index.js'
import { InputError } from '../core/input-error.js'
import { type FormatName, readConversation } from './index.js'

const PLAIN = [{ role: 'user', content: 'Hi.' }]
const SCRIPT = turn('Look.', 'Seen.', 1)

test.each(API_FORMATS)("recognises a bare %s list, and keeps the caller's array", (format) => {
  const messages = render(SCRIPT, format)
  const source = readConversation(messages)
  expect(source).toMatchObject({ format, overhead: 0 })
  expect(source.messages).toBe(messages)
  expect(source.wrap(PLAIN)).toBe(PLAIN)
})

test.each([
  ['openai-chat', 'messages', { messages: PLAIN, tools: [{ type: 'function', function: { name: 'ls' } }] }],
  ['anthropic', 'messages', { messages: PLAIN, system: 'Be brief.' }],
  ['openai-responses', 'input', { input: PLAIN, instructions: 'Be brief.' }],
  ['openai-responses', 'input', { input: 'Hi.', instructions: 'Be brief.' }],
  ['gemini', 'contents', { contents: [{ parts: [{ text: 'Hi.' }] }], config: { systemInstruction: 'Be brief.' } }],
])('reads a request body of %s', (format, field, rest) => {
  const body = { model: 'm-1', x_unknown: 1, ...rest }
  const source = readConversation(body)
  expect(source).toMatchObject({ format, model: 'm-1', entries: [{ kind: 'human', text: 'Hi.' }] })
  expect(source.overhead).toBeGreaterThan(0)
  expect(source.wrap([])).toEqual({ ...body, [field]: [] })
})

test('a plain chat is openai-chat unless the caller says otherwise', () => {
  expect([readConversation(PLAIN).format, readConversation(PLAIN, 'anthropic').format]).toEqual([
    'openai-chat',
    'anthropic',
  ])
})

const cyclic: Record<string, unknown> = { role: 'user', content: 'Hi.' }
cyclic.self = cyclic

test.each<[string, unknown, FormatName?]>([
  ['The format of the input is unknown', { hello: 1 }],
  ['The format of the input is unknown', null],
  ['The conversation is empty', []],
  ['The conversation is empty', { messages: [] }],
  ['Message 1 is not an object', [...PLAIN, 7]],
  ['Message 1 has the unknown role "robot"', [...PLAIN, { role: 'robot', content: 'x' }]],
  ['Message 0 has no content', [{ role: 'user', content: 7 }]],
  ['Message 1 is a tool message without a tool_call_id', [...PLAIN, { role: 'tool', content: 'x' }]],
  ['Message 5 is in the anthropic format', [...render(SCRIPT, 'openai-chat'), ...render(SCRIPT, 'anthropic')]],
  ['in the gemini format, not anthropic', render(SCRIPT, 'gemini'), 'anthropic'],
  ['not a codex transcript', PLAIN, 'codex'],
  ['is a claude-code transcript, not pi', [{ type: 'user', message: PLAIN[0] }], 'pi'],
  ['holds no messages', [{ type: 'user', isSidechain: true, message: PLAIN[0] }]],
  ['Unknown format "xml"', PLAIN, 'xml' as FormatName],
  ['levels deep', [{ ...PLAIN[0], extra: JSON.parse(`${'['.repeat(5000)}${']'.repeat(5000)}`) }]],
  ['contains itself', [cyclic]],
  [
    'without a toolCallId or a toolName',
    [...PLAIN, { role: 'assistant', content: [{ type: 'tool-call', toolCallId: 'a' }] }],
  ],
  ['convertToModelMessages', [{ role: 'user', parts: [{ type: 'text', text: 'Hi.' }] }]],
  ['unknown role "remove"', [{ lc: 1, type: 'constructor', id: ['RemoveMessage'], kwargs: { content: 'Hi.' } }]],
])('refuses with "%s"', (message, input, format) => {
  expect(() => readConversation(input, format)).toThrow(InputError)
  expect(() => readConversation(input, format)).toThrow(message)
})
