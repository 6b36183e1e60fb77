import { describe, expect, it } from 'vitest'
import { type Script, say, shell, user } from '../../../test/support/histories/index.js'
import { timedEntries, timedFold } from '../../../test/support/live.js'
import type { Control } from '../conversation/control.js'
import type { Entry } from '../conversation/entry.js'
import { findingItems, findingsOf } from './findings.js'
import { foldLog } from './fold.js'
import { ledgerOf } from './ledger.js'

const CAUSE = 'The root cause is that `total()` rounds each invoice line before it sums them.'
const ASK = user('Why are refunds a cent short?')
const texts = (kind: string, script: Script, controls?: Control[]) =>
  findingsOf(timedFold(script, controls)).flatMap((finding) => (finding.kind === kind ? finding.text : []))

describe('insights', () => {
  it.each([
    [`I read the code. ${CAUSE} All tests pass.`, [CAUSE]],
    [
      '## Root cause\n\nThe cache key omits the tenant, so tenants share entries.',
      ['Root cause: The cache key omits the tenant, so tenants share entries.'],
    ],
    ['根本原因是快取的鍵沒有包含租戶編號。', ['根本原因是快取的鍵沒有包含租戶編號。']],
    ['The problem is probably that the cache key omits the tenant id.', []],
    ['Let me check whether the issue is in the cache key or the tenant lookup.', []],
    ['The issue is now fixed, and all forty unit tests pass on the branch.', []],
    ['```\n// The bug is that each invoice line gets rounded twice here\n```', []],
  ])('in %j', (reply, expected) => expect(texts('insight', [ASK, say(reply)])).toEqual(expected))

  it('keeps only the last theory of a turn', () => {
    const theory = { ...shell('npm test', 'ok'), text: 'The problem is that the tax table has stale currency rates.' }
    expect(texts('insight', [ASK, theory, say(CAUSE)])).toEqual([CAUSE])
  })

  it.each([
    [[user('That insight is wrong.')]],
    [[user('It is still broken.')]],
    [[user('Are you sure? It sums first.'), say('You are right, I misread it.')]],
  ])('drops one that was overturned', (after) => expect(texts('insight', [ASK, say(CAUSE), ...after])).toEqual([]))

  it('follows controls, and renames nothing', () => {
    const script = [ASK, say(`${CAUSE} It turns out the ledger export truncates decimals as well.`)]
    const item = { kind: 'insight', text: CAUSE }
    const items = (control: Control) =>
      findingItems(timedFold(script, [control])).filter(({ kind }) => kind === 'insight')
    expect(items({ action: 'drop', item, afterRef: 2 }).map(({ id }) => id)).toEqual(['insight-2.2'])
    expect(items({ action: 'reword', item, text: 'Rounding is per line.', afterRef: 2 })[0]).toMatchObject({
      id: 'insight-2',
      text: 'Rounding is per line.',
      origin: 'human',
    })
  })
})

describe('decisions and paths not taken', () => {
  const MENU = [
    ASK,
    say('Option A: Round once - at the end\nOption B: Use integer cents - a migration\n\nWhich do you prefer?'),
    user('B'),
  ]

  it("splits the agent's choice from its reason", () => {
    const reply = 'I chose integer cents instead of decimal strings because the gateway takes cents.'
    expect(findingsOf(timedFold([ASK, say(reply)]))).toMatchObject([
      {
        kind: 'decision',
        text: 'I chose integer cents instead of decimal strings',
        reason: 'the gateway takes cents.',
      },
      { kind: 'rejected', text: 'decimal strings', reason: 'the gateway takes cents.', origin: 'agent' },
    ])
  })

  it('has the pick, and the options passed over', () => {
    expect(findingItems(timedFold(MENU))).toMatchObject([
      { id: 'decision-3', text: 'Use integer cents - a migration', origin: 'human' },
      { id: 'rejected-3', text: 'Round once', reason: 'the user chose: Use integer cents' },
    ])
  })

  it("drops a pick by the ledger's words for it", () => {
    const fold = timedFold(MENU)
    const item = ledgerOf(fold, fold.dialogue.standing()).items.find(({ id }) => id === 'decision-3')
    expect(item && texts('decision', MENU, [{ action: 'drop', item, afterRef: 3 }])).toEqual([])
  })

  it('has a stopped call with its feedback, unless it was made later', () => {
    const stopped = (after: Script) =>
      timedEntries([ASK, shell('git push --force', 'STOP'), ...after]).flatMap((entry): Entry[] =>
        entry.kind === 'result' && entry.text === 'STOP'
          ? [
              { ...entry, outcome: 'rejected' },
              { kind: 'human', channel: 'feedback', text: 'others use it', message: entry.message },
            ]
          : [entry],
      )
    expect(findingsOf(foldLog(stopped([])))).toMatchObject([
      { text: '$ git push --force', reason: 'the user stopped it: others use it' },
    ])
    expect(findingsOf(foldLog(stopped([shell('git push --force', 'ok')])))).toEqual([])
  })
})

it('finds formulas, and not code or sums', () => {
  const reply = 'So `refund = price * share - fee`.\n$$E = mc^2$$\ntotal = 3 + 4\n```ts\nsum = left + right\n```'
  expect(texts('formula', [ASK, say(reply)]).sort()).toEqual(['E = mc^2', 'refund = price * share - fee'])
})

it('takes a correction once, and not a "no" that answers a question', () => {
  const words = "That's wrong, the gateway rounds the amounts."
  expect(texts('correction', [ASK, say(CAUSE), user(words)])).toEqual([words])
  expect(
    texts('correction', [ASK, say('Is this in production?'), user('No, only staging shows short refunds.')]),
  ).toEqual([])
})
