import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { scratchFolder, threadkeep } from '../../test/support/command.js'
import { writeFile } from '../../test/support/now.js'
import type { Audit } from '../service/audit/audit.js'

const RULES = [
  'Never edit the lockfile by hand.',
  'Always run the linter before you commit.',
  'Never deploy on Fridays without approval.',
]
const OPEN = 'Add pagination to the orders endpoint.'
const SUMMARY = `The user said "${RULES[0]}" and wants the linter run ahead of each commit.`

const at = (seconds: number) => new Date(Date.UTC(2026, 0, 1, 0, 0, seconds)).toISOString()
const lines = (rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join('')

function claudeCode(metadata: object = {}, summary = SUMMARY) {
  const user = (uuid: string, content: string, seconds: number) => ({
    type: 'user',
    uuid,
    timestamp: at(seconds),
    message: { content },
  })
  return lines([
    user('rules', RULES.join(' '), 0),
    { type: 'assistant', timestamp: at(5), message: { content: [{ type: 'text', text: 'Understood.' }] } },
    user('open', OPEN, 10),
    {
      type: 'system',
      subtype: 'compact_boundary',
      timestamp: at(100),
      compactMetadata: { trigger: 'auto', preTokens: 167_000, ...metadata },
    },
    { ...user('summary', summary, 100), isCompactSummary: true },
  ])
}

function audited(name: string, text: string) {
  const home = scratchFolder()
  const { compactions } = JSON.parse(
    threadkeep(home, ['audit', writeFile(join(home, name), text), '--json']).stdout,
  ) as Audit
  return compactions.map(({ wait, items }) => [wait, items.map(({ native }) => native).join(' ')])
}

describe('threadkeep audit', { timeout: 120_000 }, () => {
  it("finds the user's own transcripts, counts a fork once, and stores nothing", () => {
    const home = scratchFolder()
    const write = (name: string, text: string) => writeFile(join(home, '.claude/projects/shop', name), text)
    write('a.jsonl', claudeCode())
    write('b-fork.jsonl', `\uFEFF${claudeCode().replaceAll('\n', '\r\n')}`)
    write('c-ours.jsonl', claudeCode({}, '# Threadkeep briefing'))
    write('d-broken.jsonl', '{"compacted"')
    const { status, stdout, stderr } = threadkeep(home, ['audit'])
    expect(status).toBe(0)
    expect(stderr).toMatch(/d-broken\.jsonl: The input is not valid JSON/)
    expect(
      stdout
        .replace(/[\d.]+ m?s(?=, with|\.\n\n)/g, 'a moment')
        .replace(/^\S+ \S+/, 'DATE')
        .replace(/\d+ tokens in/, 'N tokens in'),
    ).toMatchInlineSnapshot(`
      "DATE  claude-code, auto, at 167,000 tokens  .claude/projects/shop/a.jsonl
        You waited about 90 s. No longer there: 1 of 3 rules, 1 of 1 open request.
          rule: Never deploy on Fridays without approval.
          request: Add pagination to the orders endpoint.
        Threadkeep: N tokens in a moment, with 4 of 4 word for word.

      1 compaction in 4 files. You waited about 90 s.
      Compacting the same just now took Threadkeep a moment.

                                   word for word  in part  missing
        Rules          your agent  1              1        1
                       Threadkeep  3              0        0
        Open requests  your agent  0              0        1
                       Threadkeep  1              0        0

      This matches words, not meaning: a rule may survive in other words, or appear and be twisted.
      Both rows count only what Threadkeep's own classifier found. It misses some rules, and takes some remarks for rules.
      Not counted: 1 compaction that Threadkeep made.
      "
    `)
    expect(readdirSync(home)).toEqual(['.claude'])
  })

  it("takes Claude Code's own duration, and credits the messages that it preserved", () => {
    expect(audited('a.jsonl', claudeCode({ durationMs: 88_000, preservedMessages: { uuids: ['open'] } }))).toEqual([
      [{ ms: 88_000, isEstimate: false }, 'verbatim partly missing verbatim'],
    ])
    // Before a manual one, the gap is the user's own time.
    expect(audited('a.jsonl', claudeCode({ trigger: 'manual' }))[0]?.[0]).toBeUndefined()
  })

  it("claims no loss behind Codex's encrypted summary", () => {
    const user = (text: string) => ({ type: 'message', role: 'user', content: [{ type: 'input_text', text }] })
    const said = (message: string, seconds: number) => [
      { type: 'response_item', timestamp: at(seconds), payload: user(message) },
      { type: 'event_msg', timestamp: at(seconds), payload: { type: 'user_message', message } },
    ]
    const rows = [
      ...said(RULES[0] as string, 0),
      {
        type: 'response_item',
        payload: { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Understood.' }] },
      },
      ...said(OPEN, 10),
      {
        type: 'compacted',
        timestamp: at(50),
        payload: { message: '', replacement_history: [user(OPEN), { type: 'compaction' }] },
      },
    ]
    expect(audited('a.jsonl', lines(rows))).toEqual([[{ ms: 40_000, isEstimate: true }, 'unreadable verbatim']])
  })

  it('credits the tails of pi and OpenCode', () => {
    const turns = [
      ['user', RULES.join(' ')],
      ['assistant', 'Understood.'],
      ['user', OPEN],
    ].map(([role, text], id) => ({ id: `m${id}`, role, parts: [{ type: 'text', text }] }))
    const pi = [
      ...turns.map(({ id, role, parts }) => ({ type: 'message', id, message: { role, content: parts } })),
      { type: 'compaction', summary: SUMMARY, firstKeptEntryId: 'm2' },
    ]
    const messages = [
      ...turns.map(({ parts, ...info }) => ({ info, parts })),
      { info: { role: 'user' }, parts: [{ type: 'compaction', auto: true, tail_start_id: 'm2' }] },
      {
        info: { role: 'assistant', summary: true, time: { created: 1000, completed: 31_000 } },
        parts: [{ type: 'text', text: SUMMARY }],
      },
    ]
    const found = 'verbatim partly missing verbatim'
    expect(audited('a.jsonl', lines(pi))).toEqual([[undefined, found]])
    expect(audited('a.json', JSON.stringify({ info: { id: 's' }, messages }))).toEqual([
      [{ ms: 30_000, isEstimate: false }, found],
    ])
  })

  it('shows no secret, and nothing that a terminal would act on', () => {
    const home = scratchFolder()
    const key = `ghp_${'a1B2'.repeat(9)}`
    const file = writeFile(
      join(home, 'a\u001b[2J.jsonl'),
      claudeCode().replace('orders endpoint', `orders endpoint with ${key}`),
    )
    const { stdout } = threadkeep(home, ['audit', file])
    expect(stdout).toContain('request: Add pagination')
    for (const unwanted of [key, '\u001b']) expect(stdout).not.toContain(unwanted)
  })

  it('says so where there is nothing to audit', () => {
    const home = scratchFolder()
    expect(threadkeep(home, ['audit']).stdout).toContain('No transcript was found')
    expect(threadkeep(home, ['audit', 'gone'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Cannot read'),
    })
    writeFile(join(home, 'a.json'), '{"name":"shop"}')
    expect(threadkeep(home, ['audit', 'a.json'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("not an agent's transcript"),
    })
    expect(threadkeep(home, ['audit', '.']).stdout).toContain('No compaction by')
  })
})
