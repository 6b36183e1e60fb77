import { expect, test } from 'vitest'
import { transcriptLines } from '../../../test/support/histories/transcript-lines.js'
import type { Fields } from '../json.js'

const read = (...records: Fields[]) =>
  transcriptLines('pi', [{ type: 'session', id: 's', cwd: '/a' }, ...records]).slice(1)
const message = (role: string, rest: Fields, link: Fields = {}) => ({
  type: 'message',
  message: { role, ...rest },
  ...link,
})

test('reads a session without ids in order', () => {
  expect(
    read(
      message('user', {
        content: [
          { type: 'text', text: 'Go.' },
          { type: 'image', mimeType: 'image/png', data: 'AAAA' },
        ],
      }),
      message('assistant', {
        content: [{ type: 'thinking' }, { type: 'toolCall', id: 'a|b', name: 'bash', arguments: {} }],
        stopReason: 'toolUse',
      }),
      message('toolResult', { toolCallId: 'a|b', content: [], isError: true }),
      message('user', { content: 'Try make.' }),
      message('assistant', { content: [], stopReason: 'aborted' }),
      message('bashExecution', { command: 'ls', output: 'a', exitCode: 0 }),
      message('bashExecution', { command: 'cat .env', excludeFromContext: true }),
      { type: 'compaction', summary: 'Never push.' },
      { type: 'custom_message', content: 'From an extension.' },
    ),
  ).toEqual([
    'prompt: Go. +1',
    'call bash',
    'result failed',
    'queued: Try make.',
    'host interrupt',
    'human call bash',
    'result ok',
    'host summary',
    'host other',
  ])
})

test('follows the live branch, back to one that was left too', () => {
  const said = (id: string, parentId: string | null) => message('user', { content: id }, { id, parentId })
  expect(read(said('a', null), said('b', 'a'), said('c', 'a'), said('d', 'b'))).toEqual([
    'prompt: a',
    'prompt: b',
    'prompt: d',
  ])
  expect(read(said('a', null), said('c', 'lost'))).toEqual(['prompt: a', 'prompt: c'])
})
