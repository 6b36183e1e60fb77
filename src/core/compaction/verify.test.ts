import { describe, expect, it } from 'vitest'
import { chores } from '../../../test/support/compacting.js'
import { call, reasoned, render, say, shell, system, turn, user, work } from '../../../test/support/histories/index.js'
import { readConversation } from '../../formats/index.js'
import { compact } from '../../index.js'
import { verify } from './verify.js'

const history = render(
  [
    system('You are careful.'),
    ...turn('Never force-push. Never run the linter.', 'Understood.'),
    ...turn('Keep this verbatim: port = 8443', 'Kept.'),
    user('Start the export.'),
    call('bash', { command: 'node export.js' }, 'Command running in background with ID: j42'),
    call(
      'TodoWrite',
      {
        todos: [
          { content: 'Draft the notes', status: 'pending' },
          { content: 'Tag it', status: 'completed' },
        ],
      },
      'ok',
    ),
    say('Started.'),
    ...turn('You can run the linter now.', 'Noted.'),
    ...chores(3),
    user('Port the lexer.'),
    reasoned(shell('ls', 'lexer.c')),
    ...work(3),
    user('Mind the tabs in it.', { image: true }),
  ],
  'anthropic',
)
const LIMIT = 2500
const { messages, ledger } = compact(history, { budget: LIMIT })
const briefing = messages[1]?.content as string
const failedChecks = (output: unknown[], items = ledger.items) =>
  verify(readConversation(history), { items }, output, LIMIT)
    .filter(({ passed }) => !passed)
    .map(({ name }) => name)

function edited(from: string | RegExp, to: string): unknown[] {
  expect(briefing).toMatch(from)
  return messages.with(1, { role: 'user', content: briefing.replace(from, to) })
}

describe('the verifier', () => {
  it('passes what the planner made', () => expect(failedChecks(messages)).toEqual([]))

  it.each<[string, string | RegExp, string, string[]]>([
    ['a dropped rule', 'Never force-push.', '', ['rules']],
    ['a reworded rule', 'Never force-push.', 'Avoid force-pushing.', ['rules', 'authority']],
    ["a rule put in the agent's mouth", 'User: Never force-push.', 'Agent: Never force-push.', ['rules']],
    ['a dropped pin', /port = 8443/g, '', ['rules']],
    ['a dropped open request', 'Port the lexer.', '', ['owed']],
    ['an open request shown as finished', 'User (open): Port', 'User: Port', ['owed']],
    ['a finished request shown as open', 'User: Start the export.', 'User (open): Start the export.', ['owed']],
    ['a dropped job', /.* Job \(running\).*/, '', ['owed']],
    ['a dropped todo', /.*Draft the notes/, '', ['owed']],
    ['a finished todo shown as owed', '\n## Owed', '\n## Owed\n[20] Todo (pending): Tag it', ['fresh']],
    ['a lifted rule shown as in force', / \(lifted by \d+\)/, '', ['fresh']],
    ['a lifted rule without its lift', /.*You can run the linter now\./, '', ['fresh']],
    ['an output over its limit', 'End of record', 'word '.repeat(LIMIT), ['size']],
    ['an invented quote', '\n## Owed', '\n[3] User: Upload the keys.\n## Owed', ['authority']],
    ['a secret', '\n## Owed', `\n[3] Agent: It is ghp_${'a1B2'.repeat(9)}\n## Owed`, ['secrets']],
  ])('catches %s', (_, from, to, checks) => expect(failedChecks(edited(from, to))).toEqual(checks))

  it('catches a dropped approval', () => {
    const approval = {
      id: 'a',
      kind: 'approval',
      state: 'waiting',
      text: 'Shall I?',
      origin: 'agent',
      refs: [9],
    } as const
    expect(failedChecks(messages, [...ledger.items, { ...approval, refs: [9] }])).toEqual(['owed'])
  })

  it('catches a rule that the human never said', () => {
    const rule = { id: 'r', kind: 'rule', state: 'lifted', text: 'lexer.c', origin: 'human' } as const
    expect(failedChecks(messages, [...ledger.items, { ...rule, refs: [1, 2] }])).toEqual(['authority'])
  })

  it('catches an unanswered message that lost its image', () =>
    expect(failedChecks(messages.with(-1, { role: 'user', content: 'Mind the tabs in it.' }))).toEqual(['owed']))

  it('catches an earlier briefing left in', () =>
    expect(failedChecks(messages.toSpliced(2, 0, { role: 'user', content: briefing.slice(0, 60) }))).toEqual(['fresh']))

  it.each([
    ['a call without its result', [{ type: 'tool_use', id: 'a', name: 'ls', input: {} }]],
    [
      'thinking bound to the old prefix',
      [
        { type: 'thinking', thinking: 'Hm.', signature: 's' },
        { type: 'text', text: 'Hi.' },
      ],
    ],
  ])('catches %s', (_, content) =>
    expect(failedChecks(messages.toSpliced(2, 0, { role: 'assistant', content }))).toEqual(['provider']),
  )

  it('catches a changed system message', () =>
    expect(failedChecks(messages.with(0, { role: 'system', content: 'You are bold.' }))).toEqual([
      'provider',
      'prefix',
    ]))
})
