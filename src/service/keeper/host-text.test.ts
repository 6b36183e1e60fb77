import { describe, expect, it, onTestFinished } from 'vitest'
import { API_FORMATS, listing, reasoned, render, say, turn, user, work } from '../../../test/support/histories/index.js'
import { strictProviderFaults } from '../../../test/support/strict-provider/index.js'
import type { Entry } from '../../core/conversation/entry.js'
import { textTokens } from '../../core/tokens/text-tokens.js'
import { openStore } from '../../store/open.js'
import { cutsInStore } from './cuts-in-store.js'
import { hostText } from './host-text.js'
import { Keeper } from './index.js'

const reminder = (text: string) => `<system-reminder>\n${text}\n</system-reminder>`
const file = (path: string, text: string) => reminder(`Contents of ${path}:\n\n${text}`)
const place = (folder: string) => `<environment_context>${folder}</environment_context>`

const SCRIPT = [
  ...turn(`${file('CLAUDE.md', 'Indent with tabs.')}\nReview the parser.`, 'It is fine.', 8),
  ...turn(`${reminder('The todo list is empty.')}\nAnd the lexer?`, 'Fine too.', 8),
]
const count = (messages: readonly unknown[], text: string) => JSON.stringify(messages).split(text).length - 1

describe.each(API_FORMATS)('%s', (format) => {
  it.each([
    ['in a tool loop', [user('Go on.'), ...work(1).map(reasoned)]],
    ['before a prompt', [user(`${reminder('Plan mode is on.')}\nGo on.`)]],
  ])("keeps the host's instructions once, and not its passing notes, %s", async (_, ending) => {
    const call = await new Keeper({ window: 12_000 }).prepare({
      format,
      messages: render([...SCRIPT, ...ending], format),
    })
    expect(call.compaction?.receipt.messagesAfter).toBe(call.messages.length)
    expect(call.compaction?.receipt.tokensAfter).toBe(call.tokens)
    expect(count(call.messages, 'Indent with tabs.')).toBe(1)
    expect(count(call.messages, 'Plan mode is on.')).toBe(count(ending, 'Plan mode is on.'))
    expect(count(call.messages, 'todo list')).toBe(0)
    expect(strictProviderFaults(format, call.messages)).toEqual([])
  })
})

it('keeps what the host asks after a result, such as its own summary', async () => {
  const asked = user('CRITICAL: Respond with TEXT ONLY. Summarise the conversation.')
  const messages = render([...SCRIPT, user('Go on.'), ...work(1).map(reasoned), asked], 'anthropic')
  const call = await new Keeper({ window: 12_000 }).prepare({ format: 'anthropic', messages })
  expect(call.compaction?.status).toBe('compacted')
  expect(JSON.stringify(call.messages.at(-1))).toContain(asked.text)
})

it('gives the same bytes after a restart, and nothing that was forgotten', async () => {
  const store = await openStore(':memory:')
  onTestFinished(() => store.close())
  const messages = render([...SCRIPT, user('Go on.'), say('Done.'), user('More.')], 'anthropic')
  const send = () =>
    new Keeper({ window: 12_000 }, cutsInStore(store)).prepare({ format: 'anthropic', messages, conversation: 'c' })
  const first = await send()
  expect(count(first.messages, 'Indent with tabs.')).toBe(1)
  expect(await send()).toMatchObject({ messages: first.messages })
  await store.forgetEntry('c', 1)
  expect(count((await send()).messages, 'Indent with tabs.')).toBe(0)
})

describe('hostText', () => {
  const AGENT = 'agent'
  const log = (...texts: string[]): Entry[] =>
    texts.map((text, message) =>
      text === AGENT ? { kind: 'agent', text, message } : { kind: 'host', topic: 'other', text, message },
    )

  it('takes later instruction files, the last environment and no repeat, in order', () => {
    const [top, nested] = [file('CLAUDE.md', 'Tabs.'), file('web/CLAUDE.md', 'Spaces.')]
    const entries = log(top, place('/a'), AGENT, nested, reminder('Old.'), place('/b'), nested, AGENT, reminder('New.'))
    expect(hostText(entries, 1000)).toEqual([top, place('/b'), nested, reminder('New.')])
  })

  it('shortens a huge note, and not the instructions beside it', () => {
    const rules = file('CLAUDE.md', 'Tabs.')
    const texts = hostText(log(rules, AGENT, reminder(listing(1, 1000))), 1000)
    expect(texts).toEqual([rules, expect.stringContaining('part1n0')])
    expect(textTokens(texts.join(''))).toBeLessThan(1100)
  })

  it('shows a placeholder for a secret', () => {
    const [text] = hostText(log(file('CLAUDE.md', 'Use postgres://app:hunter2hunter2@db/app.'), AGENT), 1000)
    expect(text).toContain('app:[secret]@db')
  })
})
