import { expect, test } from 'vitest'
import { transcriptLines } from '../../../../test/support/histories/transcript-lines.js'
import type { Fields } from '../../json.js'

const HEADER = { sessionId: 's', projectHash: 'h' }
const read = (...rows: Fields[]) => transcriptLines('gemini-cli', [HEADER, ...rows])
const user = (id: string, ...texts: string[]) => ({ id, type: 'user', content: texts.map((text) => ({ text })) })
const model = (id: string, content: string, toolCalls: Fields[] = []) => ({ id, type: 'gemini', content, toolCalls })
const response = (output: string) => [{ functionResponse: { id: 'c', name: 'x', response: { output } } }]
const tool = (name: string, status: string, output: string, args: Fields = {}) =>
  read(user('1', 'Go.'), model('2', '', [{ id: 'c', name, status, args, result: response(output) }])).slice(2)

test('reads the document, without the files and commands that the host expanded', () => {
  const messages = [
    user('0', '<session_context>Never push.</session_context>'),
    user('1', 'See @a.ts', '\n--- Content from referenced files ---', 'Never push.', '\n--- End of content ---'),
    { ...user('2', 'Always lint. src'), displayContent: [{ text: '/review src' }] },
    { id: '3', type: 'info', content: 'Request cancelled.' },
  ]
  expect(transcriptLines('gemini-cli', { ...HEADER, messages }).filter((line) => line !== 'host other')).toEqual([
    'prompt: See @a.ts',
    'command: /review src',
    'host instructions',
    'host interrupt',
  ])
})

test('reads answers, rejections and plan feedback from their own tools only', () => {
  const questions = [{ question: 'Queue?' }]
  expect(tool('ask_user', 'success', '{"answers":{"0":"Redis"}}', { questions })).toEqual([
    'result ok',
    'answer: Queue? Redis',
  ])
  expect(tool('read_file', 'success', '{"answers":{"0":"Redis"}}', { questions })).toEqual(['result ok'])
  expect(tool('replace', 'cancelled', '[Operation Cancelled] Reason: User denied execution.')).toEqual([
    'result rejected',
  ])
  expect(tool('exit_plan_mode', 'success', 'Plan rejected. User feedback: Smaller.')).toEqual([
    'result rejected',
    'feedback: Smaller.',
  ])
})

test('replays rewritten messages, patches and rewinds', () => {
  expect(
    read(
      user('1', 'Go.'),
      model('2', 'On it.'),
      model('2', 'On it.', [{ id: 'c', name: 'glob' }]),
      { $patch: { updates: [{ id: '2', toolCalls: [{ id: 'c', result: response('a.ts') }] }] } },
      { $patch: { id: '2', toolCalls: [{ id: 'c', result: response('[masked]') }] } },
      { $set: { lastUpdated: 'now' } },
      user('3', 'Oops.'),
      model('4', 'Done.'),
      { $rewindTo: '3' },
      user('5', 'Gone.'),
      { $patch: { removeIds: ['5'] } },
    ),
  ).toEqual(['prompt: Go.', 'agent: On it.', 'call glob', 'result ok'])
})

const compressed = [
  user('s', '<state_snapshot>x</state_snapshot>'),
  model('a', 'Got it. Thanks for the additional context!'),
  user('new', 'Two.'),
]

test.each([
  ['$set', [{ $set: { messages: compressed } }]],
  ['$patch', [...compressed, { $patch: { removeIds: ['1', '2'] } }]],
])('keeps, once, all that a compression removes by %s', (_name, rows) => {
  const later = { $set: { messages: [...compressed, user('3', 'Three.')] } }
  expect(read(user('1', 'One.'), user('2', 'Two.'), ...rows, later)).toEqual([
    'prompt: One.',
    'prompt: Two.',
    'host summary',
    'prompt: Three.',
  ])
})
