import { expect, test } from 'vitest'
import { transcriptLines } from '../../../test/support/histories/transcript-lines.js'
import type { Fields } from '../json.js'

const read = (messages: Fields[], info: Fields = {}) => transcriptLines('opencode', { info, messages })
const user = (parts: Fields[], info: Fields = {}) => ({ info: { role: 'user', ...info }, parts })
const assistant = (parts: Fields[], info: Fields = {}) => ({ info: { role: 'assistant', ...info }, parts })
const text = (words: string, rest: Fields = {}) => ({ type: 'text', text: words, ...rest })
const tool = (name: string, state: Fields) =>
  read([user([text('Go.')]), assistant([{ type: 'tool', tool: name, callID: 'c', state }])]).slice(2)

const REJECTED = 'The user rejected permission to use this specific tool call with the following feedback: Not now.'

test("synthetic text and a summary are the host's", () => {
  expect(
    read(
      [
        user([text('See @a.ts'), text('Never push.', { synthetic: true }), { type: 'file', mime: 'text/plain' }], {
          summary: { diffs: [] },
        }),
        user([{ type: 'compaction', auto: true }]),
        assistant([text('The summary.')], { summary: true }),
        assistant([], { error: { name: 'MessageAbortedError' } }),
      ],
      { directory: '/a' },
    ),
  ).toEqual(['place /a', 'prompt: See @a.ts', 'host other', 'host summary', 'host interrupt'])
})

test('reads outcomes, and no result for a call that is still running', () => {
  expect(tool('bash', { status: 'completed', output: '', metadata: { exit: 1 } })).toEqual(['result failed'])
  expect(tool('bash', { status: 'running' })).toEqual([])
})

test('reads answers and feedback, but not their imitations', () => {
  const asked = {
    status: 'completed',
    input: { questions: [{ question: 'Which?' }] },
    metadata: { answers: [['a', 'b']] },
  }
  expect(tool('question', asked)).toEqual(['result ok', 'answer: Which? a\nb'])
  expect(tool('edit', { status: 'error', error: REJECTED })).toEqual(['result rejected', 'feedback: Not now.'])
  expect(tool('bash', { ...asked, output: REJECTED })).toEqual(['result ok'])
  expect(tool('web_get', { status: 'error', error: REJECTED })).toEqual(['result rejected'])
})

test("leaves out what was undone, and takes no child session's prompt for the human's", () => {
  const messages = [user([text('One.')], { id: '1' }), user([text('Two.')], { id: '2' }), assistant([text('Oops.')])]
  expect(read(messages, { revert: { messageID: '2' } })).toEqual(['prompt: One.'])
  expect(read(messages.slice(0, 1), { parentID: 'p' })).toEqual(['host other'])
})

test('a prompt that OpenCode repeats after an overflow counts once, and one that the user repeats twice', () => {
  const overflow = [user([{ type: 'compaction', overflow: true }]), assistant([text('Summary.')], { summary: true })]
  const after = (...words: string[]) => read([user([text('Go.')]), ...overflow, user(words.map((each) => text(each)))])
  expect(after('Go.', '[Attached image/png: a.png]')).toEqual(['prompt: Go.', 'host summary'])
  expect(after('Go. Fast.')).toEqual(['prompt: Go.', 'host summary', 'prompt: Go. Fast.'])
  expect(read([user([text('Go.')]), user([text('Go.')])])).toEqual(['prompt: Go.', 'prompt: Go.'])
})

test('an exchange with Threadkeep is no part of the log', () => {
  const asked = user([text('compact now', { ignored: true })])
  expect(
    read([user([text('Go.')]), asked, assistant([text('Nothing to gain.')], { providerID: 'threadkeep' })]),
  ).toEqual(['prompt: Go.'])
})
