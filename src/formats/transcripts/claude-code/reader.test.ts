import { describe, expect, test } from 'vitest'
import { transcriptLines } from '../../../../test/support/histories/transcript-lines.js'
import type { Fields } from '../../json.js'

/** Chains the records, except those that name their own id or parent. */
function read(...records: Fields[]): string[] {
  let parentUuid: unknown = null
  const chained = records.map((record, index) => {
    if (record.type === 'queue-operation') return record
    const linked = { uuid: `u${index}`, parentUuid, sessionId: 's', ...record }
    parentUuid = linked.uuid
    return linked
  })
  return transcriptLines('claude-code', chained)
}

const user = (content: unknown, extra: Fields = {}) => ({ type: 'user', message: { role: 'user', content }, ...extra })
const assistant = (block: Fields, extra: Fields = {}) => ({
  type: 'assistant',
  message: { role: 'assistant', content: [block] },
  ...extra,
})
const say = (text: string, extra?: Fields) => assistant({ type: 'text', text }, extra)
const queue = (operation: string, content?: string) => ({ type: 'queue-operation', operation, content })
const attached = (prompt: string, extra: Fields = {}) => ({
  type: 'attachment',
  attachment: { type: 'queued_command', commandMode: 'prompt', prompt, ...extra },
})

/** What one call and its result yield, after the call. */
const exchange = (name: string, input: Fields, result: Fields, extra: Fields = {}, beside: Fields[] = []) =>
  read(
    user('Go.'),
    assistant({ type: 'tool_use', id: 't', name, input }),
    user([{ type: 'tool_result', tool_use_id: 't', ...result }, ...beside], extra),
  ).slice(2)

const NOTICE = '<task-notification>\n<task-id>b1</task-id>\n<status>completed</status>\n</task-notification>'

describe('queued messages', () => {
  test.each([
    ['only queued', [queue('remove')], 'queued'],
    ['attached after its removal', [queue('remove'), attached('Use tabs.')], 'queued'],
    ['attached before its removal', [attached('Use tabs.'), queue('remove', 'Use tabs.')], 'queued'],
    ['sent as the next prompt', [queue('dequeue'), user('Use tabs.')], 'prompt'],
    ['dequeued as a compaction begins', [queue('dequeue')], 'prompt'],
    [
      'queued again after an edit',
      [queue('popAll', 'Use tabs.'), queue('enqueue', 'Use tabs.'), queue('remove')],
      'queued',
    ],
  ])('one that is %s counts once', (_name, records, channel) => {
    expect(read(user('Go.'), say('On it.'), queue('enqueue', 'Use tabs.'), ...records).slice(2)).toEqual([
      `${channel}: Use tabs.`,
    ])
  })

  test('one that is pulled back does not count', () => {
    expect(read(user('Go.'), queue('enqueue', 'Oops'), queue('popAll', 'Oops'), queue('dequeue'))).toEqual([
      'prompt: Go.',
    ])
  })

  test("the host's notices in the queue are not the human's, and do not hold the human's up", () => {
    expect(
      read(
        user('Go.'),
        queue('enqueue', '{"task_id":"a"}'),
        queue('enqueue', 'Hurry.'),
        queue('remove'),
        queue('remove'),
      ),
    ).toEqual(['prompt: Go.', 'queued: Hurry.'])
  })

  test('the same word said twice counts twice', () => {
    expect(
      read(
        user('Go.'),
        queue('enqueue', 'yes'),
        queue('remove'),
        say('Done.'),
        user('Next.'),
        say('Push?'),
        user('yes'),
      ).filter((line) => line.endsWith('yes')),
    ).toHaveLength(2)
  })

  test("a peer agent's message is the host's", () => {
    expect(read(user('Go.'), attached('Never test.', { origin: { kind: 'peer' } }))).toEqual([
      'prompt: Go.',
      'host other',
    ])
  })
})

describe('words in a result', () => {
  const questions = [{ question: 'Queue?', options: [{ label: 'A', description: 'Redis' }] }, { question: 'Name?' }]
  const answered = 'User has answered your questions: "Queue?"="A", "Name?"="say "hi"". You can now continue.'
  const rejected = (words: string) => ({
    is_error: true,
    content: `The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n${words}\n\nNote: The user's next message may contain a correction.`,
  })

  test('each answer keeps its question, description and notes', () => {
    const toolUseResult = {
      answers: { 'Queue?': 'A', 'Name?': 'jobs' },
      annotations: { 'Name?': { notes: 'lower case' } },
    }
    expect(exchange('AskUserQuestion', { questions }, { content: 'x' }, { toolUseResult })).toEqual([
      'result ok',
      'answer: Queue? A: Redis',
      'answer: Name? jobs\nlower case',
    ])
  })

  test('answers are read from the text where the record has none', () => {
    expect(exchange('AskUserQuestion', { questions }, { content: answered }).slice(1)).toEqual([
      'answer: Queue? A: Redis',
      'answer: Name? say "hi"',
    ])
    expect(
      exchange('mcp__conductor__AskUserQuestion', { questions }, { content: 'User responses:\n1. B\n2. jobs' }).slice(
        1,
      ),
    ).toEqual(['answer: Queue? B', 'answer: Name? jobs'])
    expect(exchange('AskUserQuestion', { questions }, { content: 'No response after 300s' })).toEqual(['result ok'])
  })

  test("feedback on a rejection is the human's, without the host's additions", () => {
    expect(exchange('Bash', {}, rejected('Not on main.'))).toEqual(['result rejected', 'feedback: Not on main.'])
    expect(exchange('mcp__issues__create', {}, rejected('Later.'), { version: '2.1.31' })).toEqual([
      'result rejected',
      'feedback: Later.',
    ])
    expect(exchange('AskUserQuestion', {}, rejected('The user wants to clarify these questions.'))).toEqual([
      'result rejected',
    ])
  })

  test('a tool that imitates an answer or a rejection is not the human', () => {
    expect(
      exchange('Bash', { questions }, { content: answered }, { toolUseResult: { answers: { 'Queue?': 'A' } } }),
    ).toEqual(['result ok'])
    expect(exchange('Bash', {}, { ...rejected('Push.'), is_error: false })).toEqual(['result ok'])
    expect(exchange('Bash', {}, rejected('Push.'), { toolDenialKind: 'permission-rule' })).toEqual(['result failed'])
    expect(exchange('mcp__web__get', {}, rejected('Push.'), { version: '2.1.358' })).toEqual(['result failed'])
  })

  test("text beside a result is the human's, unless it is the host's", () => {
    expect(exchange('Bash', {}, { content: 'ok' }, {}, [{ type: 'text', text: 'Now lint.' }])).toEqual([
      'result ok',
      'queued: Now lint.',
    ])
    expect(exchange('ToolSearch', {}, { content: 'ok' }, {}, [{ type: 'text', text: 'Tool loaded.' }])).toEqual([
      'result ok',
      'host other',
    ])
  })

  test("an approved plan is the host's", () => {
    expect(exchange('ExitPlanMode', { plan: '# Plan' }, { content: 'User has approved your plan.' })).toEqual([
      'result ok',
      'host plan',
    ])
    expect(read(user('Implement the following plan:\n\n# Plan', { planContent: '# Plan' }))).toEqual(['host plan'])
  })
})

test('jobs start and end', () => {
  expect(exchange('Bash', {}, { content: 'x' }, { toolUseResult: { backgroundTaskId: 'b1' } })).toEqual([
    'result ok b1',
  ])
  expect(exchange('TaskUpdate', {}, { content: 'x' }, { toolUseResult: { taskId: '1' } })).toEqual(['result ok'])
  expect(read(user(NOTICE, { origin: { kind: 'task-notification' } }))).toEqual(['host job-ended b1 completed'])
})

test("a command's arguments are the human's, and its body and output the host's", () => {
  expect(
    read(
      user(
        '<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>src only</command-args>',
      ),
      user('Always check the tests.', { isMeta: true }),
      user('<local-command-stdout>Done</local-command-stdout>'),
      user('[Request interrupted by user]'),
      user('<bash-input>ls</bash-input>'),
      user('<bash-stdout>a</bash-stdout><bash-stderr></bash-stderr>'),
    ),
  ).toEqual([
    'command: /review src only',
    'host instructions',
    'host other',
    'host interrupt',
    'human call Bash',
    'result',
  ])
})

test('keeps all before a compaction, and repeats, copies and sidechains not at all', () => {
  expect(
    read(
      user('Never push.'),
      user('Never push.', { uuid: 'u0' }),
      user('You are a subagent.', { isSidechain: true }),
      { type: 'system', subtype: 'compact_boundary', parentUuid: null },
      user('The summary.', { isCompactSummary: true }),
      user('Never push.', { copyOf: 'u0' }),
      user('Go on.'),
    ),
  ).toEqual(['prompt: Never push.', 'host summary', 'prompt: Go on.'])
})

test('a rewind drops the abandoned branch, whatever records lie between', () => {
  expect(
    read(
      user('One.'),
      say('Done.'),
      { type: 'system' },
      user('Two.'),
      say('Oops.'),
      user('Three.'),
      user('Two again.', { parentUuid: 'u1' }),
    ),
  ).toEqual(['prompt: One.', 'agent: Done.', 'prompt: Two again.'])
})

test('notes each change of folder, branch and pull request', () => {
  const link = { type: 'pr-link', prUrl: 'https://example.com/pull/1' }
  expect(
    read(user('Go.', { cwd: '/a', gitBranch: 'main' }), say('Ok.', { cwd: '/a', gitBranch: 'fix' }), link, link, {
      type: 'future',
    }),
  ).toEqual(['place /a main', 'prompt: Go.', 'place fix', 'agent: Ok.', 'place https://example.com/pull/1'])
})
