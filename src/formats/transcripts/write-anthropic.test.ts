import { expect, test } from 'vitest'
import { strictProviderFaults } from '../../../test/support/strict-provider/index.js'
import { DIALECTS } from '../dialects/index.js'
import { agent, call, type Draft, host, human } from '../draft.js'
import { command } from '../user-text/command.js'
import { place, result } from './drafts.js'
import { writeAnthropic } from './write-anthropic.js'

function write(...drafts: Draft[]) {
  const written = writeAnthropic(drafts)
  expect(strictProviderFaults('anthropic', written.messages)).toEqual([])
  return { ...written, readBack: DIALECTS.anthropic.read(written.messages) }
}

const kinds = (entries: readonly { kind: string; message: number }[]) =>
  entries.map(({ kind, message }) => `${message} ${kind}`)

test('puts results next to their calls, however the host interleaved them', () => {
  const { entries } = write(
    human('prompt', 'Go.'),
    call('a', 'ls', {}),
    call('b', 'ls', {}),
    human('queued', 'Faster.'),
    result('a', '1'),
    call('c', 'ls', {}),
    result('c', '3'),
    result('b', '2'),
  )
  expect(kinds(entries)).toEqual([
    '0 human',
    '1 call',
    '1 call',
    '2 result',
    '2 result',
    '3 human',
    '4 call',
    '5 result',
  ])
})

test('states a missing result in the messages, and makes no entry of it', () => {
  const { messages, entries, readBack } = write(human('prompt', 'Go.'), call('a', 'ls', {}))
  expect(JSON.stringify(messages.at(-1))).toContain('No result was recorded')
  expect(kinds(entries)).toEqual(['0 human', '1 call'])
  expect(kinds(readBack)).toEqual(kinds(entries))
})

test('makes ids valid and unique, and drops a result without a call', () => {
  const { entries } = write(
    result('x', '0'),
    call('a|b', 'ls', {}),
    result('a|b', '1'),
    call('a|b', 'ls', {}),
    result('a|b', '2'),
  )
  expect(entries).toMatchObject([
    { id: 'a_b' },
    { callId: 'a_b', text: '1' },
    { id: 'a_b_1' },
    { callId: 'a_b_1', text: '2' },
  ])
})

test("the human's words read back as the human's, and the host's as the host's", () => {
  const { readBack } = write(
    host('summary', 'Never push.'),
    command('/review', 'only src'),
    call('a', 'ask', {}),
    result('a', 'No.', { outcome: 'rejected' }),
    { ...human('answer', 'Redis'), question: 'Which queue?' },
    ...agent('Half \ud83c'),
  )
  expect(readBack).toMatchObject([
    { kind: 'host', topic: 'summary', text: 'Never push.' },
    { kind: 'human', command: '/review', text: 'only src' },
    { kind: 'call' },
    { kind: 'result', outcome: 'rejected' },
    { kind: 'host', text: 'The user was asked: Which queue?' },
    { kind: 'human', text: 'Redis' },
    { kind: 'agent' },
  ])
})

test('a place entry holds only what changed', () => {
  const { entries } = write(
    place({ folder: '/a', branch: 'x' }),
    human('prompt', 'Go.'),
    place({ folder: '/a' }),
    place({ folder: '/a', branch: 'y' }),
  )
  expect(entries.filter(({ kind }) => kind === 'place')).toEqual([
    { kind: 'place', folder: '/a', branch: 'x', message: 0 },
    { kind: 'place', branch: 'y', message: 0 },
  ])
})
