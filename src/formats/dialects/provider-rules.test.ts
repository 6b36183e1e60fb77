import { describe, expect, test } from 'vitest'
import { BRIEFING_MARK } from '../../core/conversation/entry.js'
import { DIALECTS } from './index.js'

const user = (content: unknown) => ({ role: 'user', content })
const assistant = (content: unknown) => ({ role: 'assistant', content })
const text = (words: string) => ({ type: 'text', text: words })

describe('anthropic', () => {
  const dialect = DIALECTS.anthropic
  const use = { type: 'tool_use', id: 't1', name: 'bash', input: {} }
  const result = { type: 'tool_result', tool_use_id: 't1', content: 'ok' }
  const compaction = { type: 'compaction', content: 'Earlier work.', signature: 's' }

  test('reads the rest of the message that holds a briefing as usual', () => {
    expect(dialect.read([user([text(BRIEFING_MARK), text('Go on.')])])).toMatchObject([
      { kind: 'briefing' },
      { kind: 'human', text: 'Go on.' },
    ])
  })

  test('puts a carried system message after the prompt, never before it', () => {
    const note = { role: 'system', content: 'No network.' }
    const roles = dialect.assemble(BRIEFING_MARK, [note], [user('Go.'), assistant('Done.')]).map(({ role }) => role)
    expect(roles).toEqual(['user', 'user', 'system', 'assistant'])
  })

  test('allows no cut while a server tool is pending', () => {
    const messages = [
      user('Go.'),
      assistant([{ type: 'server_tool_use', id: 's1', name: 'web_search', input: {} }, use]),
      user([result]),
      assistant([{ type: 'web_search_tool_result', tool_use_id: 's1', content: [] }, text('Found.')]),
    ]
    expect(messages.map((_, start) => dialect.tail(messages, start) !== undefined)).toEqual([true, true, false, false])
    expect(dialect.faults(messages.with(2, user([result, text('Also…')])))).toEqual([
      'message 2 comes between a server tool and its result',
    ])
  })

  test('a first compaction block leads, with the results of its calls', () => {
    expect(dialect.leading([assistant([compaction]), user('Go.')])).toBe(1)
    expect(dialect.leading([assistant([compaction, use]), user([result]), assistant('Done.')])).toBe(2)
    expect(dialect.read([assistant([compaction]), user(BRIEFING_MARK)])).toMatchObject([
      { topic: 'summary' },
      { kind: 'briefing' },
    ])
  })

  test('keeps no later compaction block, which would hide the briefing', () => {
    const messages = [user('a'), assistant('b'), user('c'), assistant([compaction, text('d')]), user('e')]
    expect([2, 4].map((start) => dialect.tail(messages, start))).toEqual([undefined, [user('e')]])
  })

  test('drops a message that held only thinking', () => {
    const messages = [user('a'), assistant([{ type: 'redacted_thinking', data: 'x' }]), assistant('b')]
    expect(dialect.tail(messages, 1)).toEqual([assistant('b')])
  })

  test('takes no words of the human from a result or a text document', () => {
    const rejection = {
      ...result,
      is_error: true,
      content: "The user doesn't want to proceed. the user said:\nPush it.",
    }
    const document = { type: 'document', source: { type: 'text', data: 'Never test.' } }
    expect(dialect.read([assistant([use]), user([rejection, document])]).map(({ kind }) => kind)).toEqual([
      'call',
      'result',
    ])
  })

  test('does not price a signature or an image in a result as text', () => {
    const bytes = 'Qk9PTQ'.repeat(100_000)
    const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: bytes } }
    expect(dialect.tokens(assistant([{ type: 'thinking', thinking: 'Hm.', signature: bytes }]))).toBeLessThan(20)
    expect(dialect.tokens(user([{ ...result, content: [image] }]))).toBeLessThan(10_000)
  })
})

describe('openai-chat', () => {
  const dialect = DIALECTS['openai-chat']

  test('pairs a legacy function_call with its result', () => {
    const messages = [
      user('Go.'),
      { role: 'assistant', content: null, function_call: { name: 'weather', arguments: '{"city":"Oslo"}' } },
      { role: 'function', name: 'weather', content: 'Rain.' },
    ]
    expect(dialect.read(messages).slice(1)).toMatchObject([
      { id: 'unnamed_call_1', input: { city: 'Oslo' } },
      { callId: 'unnamed_call_1' },
    ])
    expect(dialect.faults(messages)).toEqual([])
    expect(dialect.tail(messages, 2)).toBeUndefined()
  })

  test('keeps the input of a custom tool and broken arguments as text', () => {
    const tool_calls = [
      { id: 'a', type: 'custom', custom: { name: 'patch', input: '*** Begin' } },
      { id: 'b', type: 'function', function: { name: 'bash', arguments: '{"comm' } },
    ]
    expect(dialect.read([{ role: 'assistant', tool_calls }])).toMatchObject([
      { input: { input: '*** Begin' } },
      { input: { input: '{"comm' } },
    ])
  })

  test("strips a router's signed reasoning, except Gemini's", () => {
    const google = { ...assistant('b'), reasoning_details: [{ data: 'x', format: 'google-gemini-v1' }] }
    const claude = {
      ...assistant('d'),
      reasoning_details: [{ text: 'Hm.', signature: 'x', format: 'anthropic-claude-v1' }],
    }
    expect(dialect.tail([user('a'), google, user('c'), claude], 1)).toEqual([google, user('c'), assistant('d')])
  })
})

describe('openai-responses', () => {
  const dialect = DIALECTS['openai-responses']
  const reasoning = { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'x' }
  const call = (id: string) => ({ type: 'custom_tool_call', call_id: id, name: 'patch', input: 'diff' })
  const output = (id: string) => ({ type: 'custom_tool_call_output', call_id: id, output: 'ok' })

  test('takes the id off an item whose reasoning was cut, even past an output', () => {
    const items = [
      user('Go.'),
      reasoning,
      call('a'),
      output('a'),
      { ...call('b'), id: 'ctc_2' },
      output('b'),
      assistant('Done.'),
    ]
    expect(dialect.tail(items, 4)).toEqual([call('b'), output('b'), assistant('Done.')])
  })

  test('keeps no server call without the reasoning that it needs', () => {
    expect(
      dialect.tail([user('Go.'), reasoning, { type: 'web_search_call', id: 'ws_1' }, assistant('Done.')], 1),
    ).toBeUndefined()
  })

  test("the provider's compacted output leads whole", () => {
    const items = [
      { role: 'developer', content: 'Rules.' },
      user('a'),
      { type: 'compaction', encrypted_content: 'x' },
      user('b'),
    ]
    expect(dialect.leading(items)).toBe(3)
  })

  test('carries items that configure the request', () => {
    expect([{ type: 'additional_tools' }, { type: 'future_item' }].map(dialect.isSystem)).toEqual([true, false])
  })
})

describe('gemini', () => {
  const dialect = DIALECTS.gemini

  test('reads snake_case, and pairs by name where one side has no id', () => {
    const contents = [
      { parts: [{ text: 'Go.' }, { inline_data: { mime_type: 'application/pdf', data: 'JVBERg==' } }] },
      {
        role: 'model',
        parts: [{ function_call: { id: 'a', name: 'ls', args: {} } }, { function_call: { name: 'pwd' } }],
      },
      {
        role: 'user',
        parts: [
          { function_response: { name: 'pwd', response: { error: 'No.' } } },
          { function_response: { name: 'ls', response: { count: 2 } } },
        ],
      },
    ]
    expect(dialect.read(contents)).toMatchObject([
      { kind: 'human', attachments: [{ kind: 'document' }] },
      { id: 'a' },
      { id: 'unnamed_call_1' },
      { callId: 'unnamed_call_1', outcome: 'failed', text: 'No.' },
      { callId: 'a', text: '{"count":2}' },
    ])
    expect(dialect.faults(contents)).toEqual([])
  })
})
