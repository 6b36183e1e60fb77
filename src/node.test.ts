import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, it, onTestFinished } from 'vitest'
import { scratchFolder } from '../test/support/command.js'
import { API_FORMATS, render, scripts } from '../test/support/histories/index.js'
import { strictProviderFaults } from '../test/support/strict-provider/index.js'
import { call, human } from './formats/draft.js'
import { estimateTokens } from './index.js'
import { openConversation } from './node.js'
import { dataFolder, fileNameOf } from './service/home.js'
import { applyRetention } from './service/manage.js'
import { loadConversation } from './service/stored.js'
import { appendMessages } from './service/stored-append.js'
import { compactStored } from './service/stored-compact.js'
import { currentContext } from './service/stored-context.js'
import { openStore } from './store/open.js'

const RULE = 'Never rename the public exports.'
const user = (content: string) => ({ role: 'user', content })
const turns = (count: number) =>
  Array.from({ length: count }, (_, index) => [
    user(`What is in file ${index}?`),
    { role: 'assistant', content: `File ${index} holds the following. ${'It lists many more things. '.repeat(60)}` },
  ]).flat()
const calling = { role: 'assistant', content: [{ type: 'tool_use', id: 't1', name: 'read', input: { path: 'a' } }] }
const answering = (content: string) => ({
  role: 'user',
  content: [{ type: 'tool_result', tool_use_id: 't1', content }],
})

async function open() {
  const conversation = await openConversation('chat', { home: scratchFolder() })
  onTestFinished(() => conversation.close())
  return conversation
}

async function memoryStore() {
  const store = await openStore(':memory:')
  onTestFinished(() => store.close())
  return store
}

describe.each(API_FORMATS)('%s messages', (format) => {
  const histories = scripts().map((script) => render(script, format))

  it('give the same entries one at a time as all at once', async () => {
    const store = await memoryStore()
    let run = 0
    const property = fc.asyncProperty(histories, async (messages) => {
      const [whole, single] = [`whole${run}`, `single${run++}`]
      await appendMessages(store, whole, messages)
      for (const message of messages) await appendMessages(store, single, [message])
      expect(await store.read(single)).toEqual(await store.read(whole))
      expect((await store.find(single))?.format).toBe((await store.find(whole))?.format)
    })
    await fc.assert(property, { numRuns: 40 })
  })

  it('stay well paired when any entry is forgotten', async () => {
    const store = await memoryStore()
    let run = 0
    const property = fc.asyncProperty(histories, fc.nat(), async (messages, pick) => {
      const { id, lastRef } = await appendMessages(store, `c${run++}`, messages, { format })
      await store.forgetEntry(id, 1 + (pick % lastRef))
      const { conversation } = await loadConversation(store, id)
      expect(JSON.stringify(conversation.messages)).not.toBe(JSON.stringify(messages))
      expect(conversation.dialect.faults(conversation.messages)).toEqual(conversation.dialect.faults(messages))
    })
    await fc.assert(property, { numRuns: 40 })
  })
})

describe('append', () => {
  it('pairs Gemini calls without ids across calls', async () => {
    const chat = await open()
    await chat.append([{ role: 'user', parts: [{ text: 'Go' }] }])
    for (const output of ['first', 'second']) {
      await chat.append([{ role: 'model', parts: [{ functionCall: { name: 'ls', args: {} } }] }])
      await chat.append([{ role: 'user', parts: [{ functionResponse: { name: 'ls', response: { output } } }] }])
    }
    expect((await chat.recall(4)).parts.map(({ text }) => text)).toEqual(['{}', 'second'])
  })

  it.each([
    [[user('fine'), { role: 'wizard', content: 'x' }], 'Message 1 has the unknown role'],
    [[{ role: 'tool', tool_call_id: 't1', content: 'x' }], 'but earlier ones are in the anthropic format'],
    [[{ role: 'user', content: 'x', bytes: new Uint8Array(1) }], 'base64'],
    [[], 'at least one'],
  ])('stores nothing of %j', async (messages, reason) => {
    const chat = await open()
    await chat.append([user('Go'), calling])
    await expect(chat.append(messages)).rejects.toThrow(reason)
    expect(await chat.context()).toEqual([user('Go'), calling])
  })

  it('keeps the order of calls that are not awaited, and takes a key once', async () => {
    const chat = await open()
    await Promise.all(['a', 'b', 'a', 'c'].map((key) => chat.append([user(key), user(key)], { key })))
    expect(await chat.context()).toEqual([...'aabbcc'].map(user))
  })
})

describe('compact', () => {
  it('works from the originals, grows only at the end, and can be undone', async () => {
    const chat = await open()
    await chat.append([user(RULE), ...turns(20)])
    const first = await chat.compact({ budget: 1500 })
    expect(await chat.compact({ budget: 1500 })).toMatchObject({ status: 'unchanged', messages: first.messages })
    await chat.append(turns(10))
    const grown = [...first.messages, ...turns(10)]
    expect(await chat.compact({ budget: 5 })).toMatchObject({ status: 'refused', messages: grown })
    const second = await chat.compact({ budget: 1500 })
    expect(second.text).toContain(RULE)
    expect(second.receipt).toMatchObject({ tokensBefore: estimateTokens(grown), messagesBefore: grown.length })
    expect(await chat.undo()).toBe(2)
    expect(await chat.context()).toEqual(grown)
    expect(await chat.compactions()).toMatchObject([{ state: 'in-use', receipt: first.receipt }, { state: 'undone' }])
  })

  it('keeps a message that arrives meanwhile', async () => {
    const store = await memoryStore()
    await appendMessages(store, 'a', turns(20))
    const atomically: typeof store.atomically = async (work) => {
      await appendMessages(store, 'a', [user('late')])
      return store.atomically(work)
    }
    const { status, messages } = await compactStored({ ...store, atomically }, 'a', { budget: 1500 })
    expect([status, messages.at(-1)]).toEqual(['compacted', user('late')])
  })

  it('waits for the result of a call', async () => {
    const chat = await open()
    await chat.append([...turns(20), user('Read a.'), calling])
    expect((await chat.compact({ budget: 1500 })).receipt.refusal?.reason).toContain('1 call without a result')
    await chat.append([answering('text')])
    expect((await chat.compact({ budget: 1500 })).status).toBe('compacted')
  })

  it("keeps a host's result whose call was compacted", async () => {
    const store = await memoryStore()
    await store.create({ id: 'a', format: 'pi' })
    const long = { kind: 'agent', text: 'It lists many more things. '.repeat(2000) } as const
    await store.append(
      'a',
      [human('prompt', RULE), long, human('prompt', 'Read a.'), call('t1', 'read', {})].map((entry) => ({
        entries: [entry],
      })),
    )
    expect((await compactStored(store, 'a', { budget: 1500 })).status).toBe('compacted')
    await store.append('a', [{ entries: [{ kind: 'result', callId: 't1', text: 'late' }] }])
    const context = await currentContext(store, 'a')
    expect(context.at(-1)).toEqual(answering('late'))
    expect(strictProviderFaults('anthropic', context)).toEqual([])
  })
})

describe('recall', () => {
  it.each([1, 50, 5000])('gives a call and its exact result in pages of %i tokens', async (maxTokens) => {
    const chat = await open()
    const output = `password=hunter2hunter2\0\ud800${'😀 line\r\n'.repeat(40)}`
    await chat.append([user('Go'), calling, answering(output)])
    let [all, cursor]: [string, string | undefined] = ['', undefined]
    do {
      const page = await chat.recall('[2]', { maxTokens, cursor })
      const text = page.parts.map((part) => part.text).join('')
      expect(estimateTokens(text)).toBeLessThanOrEqual(Math.max(maxTokens, 4))
      all += text
      cursor = page.next
    } while (cursor)
    expect(all).toBe(`{"path":"a"}${output}`)
  })

  it('searches in pages, without secrets', async () => {
    const chat = await open()
    await chat.append(
      Array.from({ length: 6 }, () => user(`${'Before. '.repeat(200)}Deploy with ghp_${'x9Yz'.repeat(9)}`)),
    )
    const first = await chat.search('deploy', { maxTokens: 150 })
    const rest = await chat.search('deploy', { cursor: first.next })
    expect(first.hits[0]?.text).toMatch(/^….* Deploy with \[secret\]$/)
    expect([...first.hits, ...rest.hits].map(({ ref }) => ref)).toEqual([6, 5, 4, 3, 2, 1])
  })
})

describe('the data folder', () => {
  it('loses idle conversations to retention, with their documents only', async () => {
    const [store, home] = [await memoryStore(), scratchFolder()]
    for (const [id, time] of [
      ['a', '2020-01-01T00:00:00Z'],
      ['ab', undefined],
    ] as const) {
      await store.create({ id, format: 'pi' })
      await store.append(id, [{ entries: [{ ...human('prompt', 'x'), time }] }])
      mkdirSync(join(home, 'sessions', id), { recursive: true })
    }
    writeFileSync(join(home, 'sessions/LIVE-COMPRESSION.md'), '')
    expect(await applyRetention(store, { home })).toEqual([])
    expect(await applyRetention(store, { home, retentionDays: 30 })).toEqual(['a'])
    expect(['a', 'ab', 'LIVE-COMPRESSION.md'].filter((name) => existsSync(join(home, 'sessions', name)))).toEqual([
      'ab',
    ])
  })

  it('has a safe name of its own for each id', () => {
    const names = ['a', 'A', '..', '../a', 'a/b', 'a_b', 'con', '世', '界', 'x'.repeat(256)].map(fileNameOf)
    expect(new Set(names.map((name) => name.toLowerCase())).size).toBe(names.length)
    for (const name of names) expect(name).toMatch(/^[\w~-]{1,120}$/)
  })

  it('is never relative to the repository by default', () => {
    expect(dataFolder({ HOME: '/h', XDG_DATA_HOME: 'here' }, 'linux')).toBe('/h/.local/share/threadkeep')
  })
})
