import { expect, test } from 'vitest'
import { type ApiFormat, type Message, reasoned, render, say, search, shell, user } from '../histories/index.js'
import { strictProviderFaults } from './index.js'
import { items } from './wire.js'

const SCRIPT = [user('Look.'), reasoned(search('dates', 'Found.')), user('Build.'), reasoned(shell('make', 'ok'))]

type Edit = (messages: Message[]) => Message[]
const without =
  (index: number): Edit =>
  (messages) =>
    messages.toSpliced(index, 1)
const insert =
  (index: number, message: Message): Edit =>
  (messages) =>
    messages.toSpliced(index, 0, message)
const patch =
  (index: number, change: (message: Message) => Message): Edit =>
  (messages) =>
    messages.with(index, { ...messages.at(index), ...change(messages.at(index) ?? {}) })
const dropBlock = (index: number, block: number) =>
  patch(index, ({ content }) => ({ content: items(content).toSpliced(block, 1) }))

test.each<[ApiFormat, string, Edit]>([
  ['anthropic', 'A1', without(-1)],
  ['anthropic', 'A2', without(-2)],
  ['anthropic', 'A3', patch(-1, ({ content }) => ({ content: [{ type: 'text', text: 'Hm.' }, ...items(content)] }))],
  ['anthropic', 'A6', insert(0, { role: 'user', content: ' ' })],
  ['anthropic', 'A8', dropBlock(1, 1)],
  ['anthropic', 'A9', insert(2, { role: 'system', content: 'Note.' })],
  ['anthropic', 'A10', patch(0, () => ({ content: 'A summary.' }))],
  ['anthropic', 'A15', dropBlock(-2, 0)],
  ['openai-chat', 'C1', without(-2)],
  ['openai-chat', 'C2', without(-1)],
  ['openai-chat', 'C4', patch(-2, () => ({ reasoning_content: undefined }))],
  ['openai-responses', 'R1', without(-1)],
  ['openai-responses', 'R2', without(1)],
  ['openai-responses', 'R3', without(-3)],
  ['openai-responses', 'R5', without(0)],
  ['openai-responses', 'R7', patch(3, () => ({ phase: undefined }))],
  ['gemini', 'G1', patch(-2, () => ({ parts: [{ functionCall: { name: 'bash', args: {} } }] }))],
  ['gemini', 'G3', patch(1, ({ parts }) => ({ parts: items(parts).slice(-1) }))],
  ['gemini', 'G5', without(-1)],
  ['gemini', 'G6', without(2)],
])('%s: catches a breach of %s', (format, rule, edit) => {
  const original = render(SCRIPT, format)
  expect(strictProviderFaults(format, original, original)).toEqual([])
  expect(strictProviderFaults(format, edit(original), original).map((fault) => fault.split(':')[0])).toContain(rule)
})

test('catches half a surrogate pair', () => {
  expect(strictProviderFaults('gemini', render([user('Hi.'), say('\ud83c')], 'gemini'))).toEqual([
    'text: half a surrogate pair',
  ])
})
