import { Ajv } from 'ajv'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import schema from '../../../schema/phoenix-state.schema.json' with { type: 'json' }
import { call, type Script, say, scripts, shell, user } from '../../../test/support/histories/index.js'
import { edit, task, timedEntries, timedFold } from '../../../test/support/live.js'
import { type Correction, controlFor } from '../ledger/correction.js'
import { Fold } from '../ledger/fold.js'
import { renderDocument } from './document.js'
import { liveStateOf } from './live-state.js'
import { plain } from './markdown.js'
import { SEED_WORDS, wordCount } from './seed.js'
import { renderTrustLog } from './trust-log.js'

const SESSION: Script = [
  user('Fix the rounding of partial refunds. Never edit the migrations folder.'),
  edit('src/refund.ts'),
  say(
    'The root cause is that `total()` rounds each invoice line before it sums them. It should be `refund = price * share - fee`.\n\nOption A: Round once - at the end\nOption B: Use integer cents - a larger change\n\nWhich do you prefer?',
  ),
  user('B'),
  edit('src/refund.ts'),
  shell('git commit -am "Use integer cents"', '[main 1a2b3c4] Use integer cents\n 1 file changed'),
  say('Refunds are now in integer cents.'),
  user('I meant the gateway amounts as well as the invoice.'),
  edit('src/gateway.ts'),
  say('The gateway takes cents too.'),
  user('Separately, build a dark theme toggle for the settings page.'),
  call('TodoWrite', { todos: [{ content: 'Style the toggle', status: 'in_progress' }] }, 'ok'),
  edit('web/theme.css'),
  shell('npm test', 'FAIL theme.test.ts\nTests: 1 failed, 4 passed', { failed: true }),
]
const stateOf = (script: Script) => liveStateOf(timedFold(script), { id: 'shop' })
const validate = new Ajv({ strict: true }).compile(schema)

describe('the live document', () => {
  it('shows a session', () => expect(renderDocument(stateOf(SESSION))).toMatchSnapshot())

  it('shows flags, the question and trust errors', () => {
    const state = stateOf(SESSION)
    state.confidence = { score: 0.4, question: 'Is this a rule?', refs: [1] }
    state.flags = [{ kind: 'drift', severity: 'low', text: 'Off the request.', refs: [9] }]
    state.trust = {
      distrust: 0.3,
      errors: [{ kind: 'false success', severity: 'high', status: 'open', text: 'Said it passed.', refs: [4, 7] }],
    }
    const error = '- **high, open** · false success: Said it passed. (entries 4, 7)'
    for (const line of ['Is this a rule?', '- **drift, low:** Off the request. (entry 9)', '**Trust_F:** 0.30', error])
      expect(renderDocument(state)).toContain(line)
    expect(renderTrustLog(state)).toContain(`## Open\n\n${error}`)
    expect(validate(state)).toBe(true)
  })

  it('caps a section, and counts the rest', () => {
    const files = Array.from({ length: 130 }, (_, index) => `src/file${index}.ts`)
    expect(renderDocument(stateOf(task('Rename the logger.', files)))).toContain('- *and 124 more files*')
  })

  it('does not take narration for a reply', () => {
    expect(stateOf([...SESSION, say('Now update the snapshot.')]).focus).toMatchObject({
      turn: 'agent',
      request: { state: 'open' },
    })
    expect(stateOf([...SESSION, say('The toggle is built.')]).focus.turn).toBe('human')
  })

  it('only counts goals that have lain idle', () => {
    const chat = ['one', 'two', 'three'].flatMap((word) => [user(`Spell ${word}.`), say(`${word}.`)])
    const document = renderDocument(stateOf([...SESSION, say('Stopped here.'), ...chat]))
    expect(document).toContain('perhaps over: 1 todo, 1 failure')
    expect(document).not.toMatch(/Failing:|open goal/)
  })

  it('shows the code that a reply leads in to', () => {
    const { focus } = stateOf([user('How do I turn it on?'), say('In `app.json`:\n\n```json\n{\n  "on": true\n}\n```')])
    expect(focus.agentSaid).toBe('In `app.json`: { "on": true }')
  })

  it("follows the human's corrections in the seed and the next move", () => {
    const corrected = (script: Script, correction: Correction) =>
      liveStateOf(timedFold(script, [controlFor(correction, timedFold(script), [])]), { id: 'shop' })
    const script = SESSION.slice(0, 3)
    const id = stateOf(script).insights.items[0]?.id ?? ''
    const { seed } = corrected(script, { action: 'reword', id, text: 'It was the cache' })
    expect(seed).toContain("Finding, in the user's words: It was the cache")
    const asked = [user('Rename the tax module.'), edit('src/tax.ts')]
    expect(corrected(asked, { action: 'drop', id: 'request-1' }).focus.turn).toBe('human')
  })

  it('shows no secret', () => {
    const key = `sk-ant-api03-${'aB3dE5fG7h'.repeat(9)}`
    const script = [
      user(`Always use the key ${key} for billing.`),
      edit(`src/${key}.ts`),
      say(`The root cause is that the billing service rejects the expired key ${key} on startup.`),
    ]
    const json = JSON.stringify(liveStateOf(timedFold(script), { id: 'shop', title: key }))
    expect(json).toContain('[secret]')
    expect(json).not.toContain('aB3dE5fG7h')
  })
})

describe('conversation text stays text', () => {
  it.each([
    ['# Title\n## More', '\\# Title \\#\\# More'],
    ['a | b', 'a \\| b'],
    ['<img src=x>', '\\<img src=x\\>'],
    ['![[note]] ![x](https://e.test/x)', '!\\[\\[note\\]\\] !\\[x\\](https\\://e.test/x)'],
    ['`$= dv.pages()` `= this.file`', '\\`\\$= dv.pages()\\` \\`= this.file\\`'],
    ['`a <% tp.run() %>`', '\\`a \\<\\% tp.run() \\%\\>\\`'],
    ['due:: today %%hidden%%', 'due:\\: today \\%\\%hidden\\%\\%'],
    ['1. first', '1\\. first'],
    ['---', '\\---'],
    ['call `total()` in snake_case', 'call `total()` in snake_case'],
  ])('%j', (text, expected) => expect(plain(text)).toBe(expected))

  it('leaves no markup outside harmless code', () => {
    const parts = fc.constantFrom('`', '`a`', '\\', '<', '%', '[', ']', '|', '=', '$', '\n', ' ', 'x', '::')
    fc.assert(
      fc.property(fc.array(parts), (text) => {
        const bare = plain(text.join(''))
          .replace(/\\./g, 'e')
          .replace(/(?<!`)`[ax][ax =:]*`(?!`)/g, 'c')
        expect(bare).not.toMatch(/[`<[\]|$%\n]|::/)
      }),
      { numRuns: 2000 },
    )
  })
})

describe('the Phoenix state', () => {
  it('fits its schema', () => {
    expect(validate(stateOf(SESSION))).toBe(true)
    expect(validate({ ...stateOf(SESSION), version: 2 })).toBe(false)
    expect(validate(liveStateOf(new Fold(), { id: 'empty' }))).toBe(true)
    fc.assert(
      fc.property(scripts(), (script) => validate(stateOf(script))),
      { numRuns: 30 },
    )
  })

  it('is the same when it was worked out after every entry', () => {
    const fold = new Fold()
    for (const entry of timedEntries(SESSION)) {
      fold.add(entry)
      liveStateOf(fold, { id: 'shop' })
    }
    expect(liveStateOf(fold, { id: 'shop' })).toEqual(stateOf(SESSION))
  })

  it.each([
    [
      'English',
      (index: number) => `Never touch table ${index} of the billing schema without asking the data team first.`,
    ],
    ['Chinese', (index: number) => `永远不要修改第${index}个${'计费数据表和它的索引'.repeat(8)}。`],
  ])('bounds the seed in %s, and says what it leaves out', (_, rule) => {
    const rules = Array.from(
      { length: 60 },
      (_, index) => ({ action: 'add-rule', text: rule(index), afterRef: 0 }) as const,
    )
    const { seed } = liveStateOf(timedFold([...SESSION, say(rule(1).repeat(9)), user(rule(2).repeat(9))], rules), {
      id: 'shop',
    })
    expect(wordCount(seed)).toBeLessThanOrEqual(SEED_WORDS)
    expect(seed.match(/\p{sc=Han}/gu)?.length ?? 0).toBeLessThanOrEqual(SEED_WORDS)
    expect(seed).toMatch(/\nLeft out: \d\d rules, /)
  })
})
