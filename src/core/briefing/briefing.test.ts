import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { chores, compacted, section } from '../../../test/support/compacting.js'
import {
  call,
  listing,
  reasoned,
  render,
  say,
  shell,
  system,
  turn,
  user,
  work,
} from '../../../test/support/histories/index.js'
import { compact } from '../../index.js'

const audits = (count: number) =>
  Array.from({ length: count }, (_, index) =>
    turn(
      `Audit table t${index}.`,
      `Table t${index} lacks an index on column c${index}, so ${index} queries scan it.`,
      1,
    ),
  ).flat()

describe('a briefing', () => {
  it('of the bundled example reads as a whole', () => {
    const history = JSON.parse(readFileSync(new URL('../../../examples/refund-bug.json', import.meta.url), 'utf8'))
    expect(compact(history, { budget: 1500 }).text).toMatchSnapshot()
  })

  it('keeps a list whole or not at all, at any budget', () => {
    const items = Array.from(
      { length: 9 },
      (_, index) =>
        `${index + 1}. **Idea ${index + 1}.** It would help with the cache in ways that take a while to explain.`,
    )
    const script = [...turn('What could we improve?', `I found nine things:\n\n${items.join('\n')}`), ...chores(3)]
    const counts = [250, 300, 350, 400, 500, 800].map(
      (budget) => compacted(script, { budget }).text.match(/\d\. Idea \d/g)?.length ?? 0,
    )
    expect(new Set(counts)).toEqual(new Set([0, 9]))
  })

  it('drops narration, pleasantries and repetition', () => {
    const finding = 'The leak is in `openStream`, because it never closes the socket.'
    const reply = `You're absolutely right! Let me look at it again. ${finding} Let me know if you need more.`
    const history = section(
      compacted([...turn('Find the leak.', reply), ...turn('Say it again.', finding), ...chores(2)]),
      'History',
    )
    expect(history.split(finding)).toHaveLength(2)
    expect(history).not.toMatch(/absolutely|Let me/)
  })

  it('marks a reply that the agent took back', () => {
    const script = [
      ...chores(3),
      ...turn('Is the cache on?', 'Yes, the cache is on in production.'),
      user('The dashboard says otherwise.'),
      say("You're right, it is off."),
      ...chores(2),
    ]
    expect(section(compacted(script), 'History')).toMatch(/Agent \(challenged at \d+\): Yes, the cache is on/)
  })

  it('says which function the last edit fell in, and shows a small document as it now is', () => {
    const source = '1\tfunction openAll() {\n2\t  first()\n3\t}\n4\tfunction closeAll() {\n5\t  second()\n6\t}'
    const edit = (path: string, old_string: string, new_string: string) =>
      call('edit', { path, old_string, new_string }, 'ok')
    const { text } = compacted([
      ...chores(3),
      user('Close it twice.'),
      call('write', { path: 'NOTES.md', content: '# Notes\n  - one' }, 'ok'),
      edit('NOTES.md', 'one', 'two'),
      call('read', { path: 'io.js' }, source),
      edit('io.js', 'second()', 'second(); third()'),
    ])
    expect(text).toContain('Call (ok): edit io.js, in closeAll')
    expect(text).toContain('NOTES.md\n  | # Notes\n  |   - two')
  })

  it('says which places of a list the edits have reached', () => {
    const edit = (path: string) => call('edit', { path, old_string: 'a', new_string: 'b' }, 'ok')
    const list = { ...edit('src/two.ts'), text: 'Three places need it:\n1. `one.ts`\n2. `two.ts`\n3. `three.ts`' }
    expect(compacted([...chores(3), user('Rename it.'), list]).text).toMatch(
      /edited so far: two\.ts\. No edit seen yet: one\.ts, three\.ts\./,
    )
  })

  it('names the check that a turn under way has yet to pass or rerun', () => {
    const edit = call('edit', { path: 'src/a.ts', old_string: 'a', new_string: 'b' }, 'ok')
    const textAfter = (...steps: ReturnType<typeof call>[]) => compacted([...chores(3), user('Fix it.'), ...steps]).text
    expect(textAfter(shell('npm test', '1 failed', { failed: true }), edit)).toContain(
      'Not yet seen to pass: `npm test`',
    )
    expect(textAfter(shell('npm test', '4 passed'), edit)).toContain('Not rerun since your edits: `npm test`')
    expect(textAfter(edit, shell('npm test', '4 passed'))).not.toMatch(/Not (?:yet|rerun)/)
  })

  it('leaves out a description that a later reply has outdated', () => {
    const first = turn(
      'Add the hooks.',
      'Two hooks exist:\n- `onStart` runs before each command.\n- `onFinish` runs only after a success. It gets `ctx`.',
    )
    const later = turn('Run it on failure too.', '`onFinish` now always runs, and gets the exit code.')
    expect(compacted([...first, ...chores(3)]).text).toContain('only after a success')
    const { text } = compacted([...first, ...later, ...chores(3)])
    expect(text).toContain('runs before each command')
    expect(text).not.toContain('only after a success')
  })

  it("marks a terminal's screen as pasted, but not a rule beside it", () => {
    const screen =
      '? Reinstall? Remove everything\n✔ Copied\n✔ Saved\n✔ Built\n  Open this folder in the editor\n  Never push to main.'
    const result = compacted([...chores(3), user(`Is this right?\n${screen}`), ...chores(1).slice(1, 2)], {
      budget: 3000,
    })
    expect(result.text).toContain('> ? Reinstall? Remove everything')
    expect(result.text).toContain('> Open this folder')
    expect(result.ledger.items).toContainEqual(expect.objectContaining({ kind: 'rule', text: 'Never push to main.' }))
  })

  it('marks a claimed fix after which a check has failed', () => {
    const claim = turn('Fix CI.', 'The root cause of the failures was a stale cache in `load.ts`.')
    const rerun = (output: string, failed: boolean) =>
      compacted([...chores(3), ...claim, user('Run it.'), shell('npm test', output, { failed })]).text
    expect(rerun('1 failed', true)).toMatch(/Agent \(a check failed later, at \d+\): The root cause/)
    expect(rerun('4 passed', false)).toContain('Agent: The root cause')
  })

  it('favours the focus when room is short', () => {
    const script = [...chores(1), ...turn('Check the mailer.', 'The mailer retries on port 2525.'), ...audits(60)]
    expect(compacted(script, { budget: 600 }).text).not.toContain('port 2525')
    expect(compacted(script, { budget: 600, focus: 'mailer' }).text).toContain('port 2525')
  })

  it('uses a large budget where there is something to say', () => {
    const script = audits(900)
    for (const budget of [1000, 20_000])
      expect(compacted(script, { budget }).receipt.tokensAfter / budget).toBeGreaterThan(0.95)
  })
})

describe('the tail', () => {
  it('is an unanswered message, with its image, also where it shares a message with results', () => {
    const history = render(
      [user('Look around.'), ...work(8), reasoned(shell('ls', 'a.ts')), user('What is this?', { image: true })],
      'anthropic',
    )
    const { messages } = compact(history, { budget: 2500 })
    expect(messages.at(-1)).toMatchObject({
      role: 'user',
      content: expect.arrayContaining([expect.objectContaining({ type: 'image' })]),
    })
    expect(JSON.stringify(messages)).not.toMatch(/tool_result|signature/)
  })

  it('holds results that the model has not seen, or the briefing does where reasoning is bound', () => {
    const unseen = call('read_file', { path: 'big.ts' }, listing(77, 140))
    const kept = compacted([user('Read on.'), ...work(30), unseen], { budget: 8000 })
    const folded = compacted([user('Read on.'), ...work(30), reasoned(unseen)], { budget: 8000 })
    expect([kept.messages.length, folded.messages.length]).toEqual([3, 1])
    for (const { text } of [kept, folded]) expect(text).toContain('part77n139 ')
  })

  it.each(['x', ''])('cuts a result larger than the budget between characters', (start) => {
    const { text } = compacted([user('Show it.'), shell('./emoji', `${start}${'🚀'.repeat(20_000)}`)])
    expect(text).toContain('Show it.')
    expect(text.isWellFormed()).toBe(true)
  })

  it('gives way to a call that never got its result', () => {
    const history = render([user('Read on.'), ...work(8), shell('make', '')], 'openai-chat').slice(0, -1)
    expect(compact(history, { budget: 1000 }).text).toContain('Call (no result): $ make')
  })
})

describe('a result', () => {
  it('is unchanged where an image is large only in bytes', () => {
    const history = [
      {
        role: 'user',
        content: [{ type: 'image_url', image_url: { url: `data:image/png;base64,${'QUJD'.repeat(500_000)}` } }],
      },
    ]
    expect(compact(history)).toMatchObject({ status: 'unchanged', messages: history })
  })

  it('is refused, with what takes the space and the least budget that would do', () => {
    const history = render(
      [system('Follow the refund policy to the letter. '.repeat(300)), ...chores(5)],
      'openai-chat',
    )
    const { status, messages, receipt } = compact(history, { budget: 1000 })
    expect({ status, messages }).toEqual({ status: 'refused', messages: history })
    expect(receipt.refusal?.space.system).toBeGreaterThan(2000)
    const needed = receipt.refusal?.budgetNeeded ?? 0
    expect([needed - 1, needed].map((budget) => compact(history, { budget }).status)).toEqual(['refused', 'compacted'])
    expect(compact(history, { budget: needed }).messages[0]).toBe(history[0])
  })

  it('is refused where it cannot be made small enough', () => {
    const history = render(
      [user('Hello.'), say('Hi.'), user('Summarise: '.padEnd(9000, 'all work and no play '))],
      'openai-chat',
    )
    expect(compact(history, { budget: 1000 }).receipt.refusal?.reason).toMatch(/cannot be made 30% smaller/)
  })

  it('counts what was kept and shed', () => {
    const { kinds } = compacted([
      ...turn('Never use tabs. Tidy up.', 'Tidied.'),
      ...chores(2),
      user('Go on.'),
      ...work(2),
    ]).receipt
    expect(kinds).toMatchObject({
      rules: { kept: 1, shed: 0 },
      openRequests: { kept: 1, shed: 0 },
      calls: { kept: 2, shed: 9 },
    })
  })
})
