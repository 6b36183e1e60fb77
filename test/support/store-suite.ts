import { describe, expect, it } from 'vitest'
import type { Receipt } from '../../src/core/compaction/receipt.js'
import type { Observed } from '../../src/core/conversation/control.js'
import { human } from '../../src/formats/draft.js'
import { recordDigest } from '../../src/store/digest.js'
import type { LogRecord, Store } from '../../src/store/store.js'

export const said = (text: string, key?: string): LogRecord => ({ entries: [human('prompt', text)], key })
const ODD = 'a\0b \ud800 é 😀'
const receipt = {} as Receipt

/** What every database must do. `open` gives an empty store, and closes it when the test ends. */
export function storeSuite(open: () => Promise<Store>): void {
  async function holding(...texts: string[]) {
    const store = await open()
    await store.create({ id: 'a', format: 'pi' })
    await store.append(
      'a',
      texts.map((text) => said(text)),
    )
    const read = async () =>
      (await store.read('a')).flatMap(({ entries }) =>
        entries.map((entry) => `${entry.ref} ${'text' in entry && entry.text}`),
      )
    const found = async (query: string, conversationId?: string, offset = 0) =>
      (await store.search(query, { conversationId, offset, limit: 10 })).map(({ ref }) => ref)
    return { store, read, found }
  }

  describe('the log', () => {
    it('links and indexes an append of more records than one statement takes', async () => {
      const { store, found } = await holding('first')
      const many = Array.from({ length: 450 }, (_, at) => said(`word${at}`, `key${at % 440}`))
      expect(await store.append('a', many)).toMatchObject({ length: 441, lastRef: 441 })
      const nodes = await store.nodes('a', { limit: 500 })
      expect(nodes.map(({ parent }) => parent?.serial)).toEqual([
        undefined,
        ...nodes.slice(0, -1).map(({ serial }) => serial),
      ])
      expect([await found('word0'), await found('word200'), await found('word439')]).toEqual([[2], [202], [441]])
    })

    it('keeps any text exactly', async () => {
      const { store, read } = await holding(ODD)
      await store.append('a', [], { cursor: ODD })
      await store.describe('a', { title: ODD, folder: ODD })
      expect(await read()).toEqual([`1 ${ODD}`])
      expect(await store.cursor('a')).toBe(ODD)
      expect(await store.list()).toMatchObject([{ title: ODD, folder: ODD, length: 1 }])
      expect(await store.digests('a')).toEqual((await store.read('a')).map(recordDigest))
    })

    it('numbers entries along the path, through a branch', async () => {
      const { store, read, found } = await holding('one', 'two', 'three')
      await store.append('a', [{ entries: [{ kind: 'turn-end' }] }, said('other')], { keep: 1 })
      expect(await read()).toEqual(['1 one', 'undefined false', '2 other'])
      expect((await store.locate('a', 2))?.position).toBe(2)
      expect(await store.locate('a', 3)).toBeUndefined()
      expect(await store.revision('a')).toBe(1)
      expect(await found('three')).toEqual([])
    })

    it('keeps observations on their branch, and erases them with what they saw', async () => {
      const { store } = await holding('one', 'two')
      const control: Observed = { action: 'observe', afterRef: 2, role: 'compressor', model: ODD, edits: [] }
      for (const length of [1, 2])
        await store.changeObserver('a', () => ({ state: { length }, observed: { control, length } }))
      expect([await store.observations('a'), await store.observerState('a')]).toEqual([
        [control, control],
        { length: 2 },
      ])
      await store.append('a', [], { keep: 1 })
      expect(await store.observations('a')).toEqual([control])
      await store.forgetEntry('a', 1)
      expect(await store.observations('a')).toEqual([])
    })

    it("keeps channels' ids from other writers", async () => {
      await expect((await open()).create({ id: 'channel/acme/a', format: 'anthropic' })).rejects.toThrow('is kept for')
    })

    it('appends nothing for a known key, a stale length or a failure', async () => {
      const { store, read } = await holding()
      await store.append('a', [said('one', 'k'), said('again', 'k')])
      expect(await store.append('a', [said('late')], { ifLength: 0 })).toBeUndefined()
      await expect(store.append('a', [said('two'), { entries: [], message: 1n }])).rejects.toThrow()
      await expect(store.append('a', [], { keep: 2 })).rejects.toThrow('Cannot keep 2')
      await expect(store.append('b', [])).rejects.toThrow('no conversation "b"')
      expect(await read()).toEqual(['1 one'])
    })

    it('gives appends at the same time a reference each', async () => {
      const { store, read } = await holding()
      await Promise.all(Array.from({ length: 20 }, () => store.append('a', [said('x')])))
      expect(await read()).toEqual(Array.from({ length: 20 }, (_, index) => `${index + 1} x`))
    })

    it("puts a project's rules before the conversation's controls, and replaces threads", async () => {
      const { store } = await holding('one')
      await store.describe('a', { folder: '/shop' })
      await store.addControl('a', { action: 'pin', text: ODD, afterRef: 1 })
      for (const text of ['Use tabs.', 'Use tabs.', 'Gone.']) await store.setProjectRule('/shop', text, true)
      await store.setProjectRule('/shop', 'Gone.', false)
      expect(await store.controls('a')).toMatchObject([{ text: 'Use tabs.', afterRef: 0 }, { text: ODD }])
      for (const name of ['old', 'new']) await store.registerThreads('a', [{ id: 't', name, status: 'active' }])
      expect(await store.threads()).toEqual([{ conversationId: 'a', id: 't', name: 'new', status: 'active' }])
    })
  })

  describe('search', () => {
    it.each([
      ['数据库', [1]],
      ['锁', [1]],
      ['テスト', [2]],
      ['CAFE', [3]],
      ['refund', [3]],
      ['"refund" OR (NEAR* -x:\' \\ & !\0', [3]],
      ['?!', []],
    ])('finds %j', async (query, refs) => {
      const { found } = await holding(
        '不要修改数据库的锁文件',
        '必ずテストを実行してください',
        'The café refunds twice',
      )
      expect(await found(query)).toEqual(refs)
    })

    it('passes over the commonest words, and gives the newest first where too many match to rank', async () => {
      const { store, found } = await holding(
        'cache cache cache',
        ...Array.from({ length: 2099 }, () => 'a cache of things'),
      )
      await store.create({ id: 'b', format: 'pi' })
      await store.append('b', [said('cache cache cache'), said('the cache is one of many things here')])
      expect((await found('cache', 'a')).slice(0, 2)).toEqual([2100, 2099])
      expect(await found('cache', 'a', 2097)).toEqual([3, 2, 1])
      expect(await found('the cache', 'b')).toEqual([1, 2])
      expect(await found('the')).toEqual([2])
    })

    it('ranks, prefers all the words, and keeps to a conversation', async () => {
      const { store, found } = await holding('cache cache cache miss', 'the cache is one of many things here', 'miss')
      await store.create({ id: 'b', format: 'pi' })
      expect(await found('cache')).toEqual([1, 2])
      expect(await found('cache miss')).toEqual([1])
      expect(await found('cache miss', 'a', 1)).toEqual([])
      expect(await found('cache', 'b')).toEqual([])
    })

    it('reaches the end of a long entry, and no secret', async () => {
      const secret = 'x9Yz'.repeat(9)
      const words = Array.from({ length: 150_000 }, (_, index) => `word${index}`).join(' ')
      const { found } = await holding(words, `Use ghp_${secret}`)
      expect(await found('word149999')).toEqual([1])
      expect(await found('word1 word149999')).toEqual([1])
      expect(await found(secret)).toEqual([])
    })
  })

  it('binds a compaction to the descendants of its record, until it is undone', async () => {
    const { store } = await holding('one', 'two', 'three')
    for (const length of [1, 2, 3]) await store.addCompaction('a', { length, messages: [length], receipt }, 0)
    await store.append('a', [said('other')], { keep: 2 })
    expect(await store.addCompaction('a', { length: 3, messages: [], receipt }, 0)).toBe(false)
    expect(await store.undoCompaction('a')).toBe(2)
    expect(await store.compactionInUse('a')).toMatchObject({ length: 1, messages: [1] })
    expect((await store.compactions('a')).map(({ state }) => state)).toEqual(['in-use', 'undone', 'off-path'])
  })

  describe('forgetting', () => {
    const text = 'My neighbour is called Zebulon'

    it('takes an entry with what quotes it, and keeps it out when it is read again', async () => {
      const { store, read, found } = await holding('one', text)
      const digests = await store.digests('a')
      await store.describe('a', { title: 'My neighbour is…' })
      await store.addControl('a', {
        action: 'add-rule',
        text: 'neighbour is called Zebulon',
        afterRef: 1,
        time: '2999',
      })
      await store.addControl('a', { action: 'add-rule', text: 'Use tabs.', afterRef: 1 })
      for (const length of [1, 2]) await store.addCompaction('a', { length, messages: [], receipt }, 2)
      expect(await store.forgetEntry('a', 2)).toEqual({ refs: [2], conversations: ['a'] })
      await store.scrub()
      expect((await store.compactions('a')).map(({ state }) => state)).toEqual(['in-use', 'forgotten'])
      expect(await store.controls('a')).toMatchObject([{ text: 'Use tabs.' }])
      await store.append('a', [said('one'), said(text)], { keep: 0 })
      await store.describe('a', { title: text })
      expect(await read()).toEqual(['1 one', '2 [forgotten]'])
      expect(await store.digests('a')).toEqual(digests)
      expect(await found('zebulon')).toEqual([])
      expect((await store.find('a'))?.title).toBeUndefined()
    })

    it('takes the controls made at an entry, those that name them, and the compactions since', async () => {
      const { store } = await holding('one', 'two', 'three')
      await store.addControl('a', { action: 'add-rule', text, afterRef: 2 })
      await store.addControl('a', { action: 'reword', item: { kind: 'rule', text }, text: 'Zeb', afterRef: 3 })
      await store.addControl('a', { action: 'lift', item: { kind: 'rule', text: 'Zeb' }, afterRef: 3 })
      await store.addControl('a', { action: 'pin', text: 'Kept', afterRef: 3 })
      await store.addCompaction('a', { length: 1, messages: [text], receipt }, 4)
      await store.forgetEntry('a', 2)
      expect(await store.controls('a')).toMatchObject([{ text: 'Kept' }])
      expect(await store.compactionInUse('a')).toBeUndefined()
    })

    it("takes a promoted rule out of the project's other conversations", async () => {
      const { store } = await holding(text)
      for (const id of ['a', 'b']) {
        await store.create({ id, format: 'pi' })
        await store.describe(id, { folder: '/shop' })
      }
      await store.append('b', [said('one')])
      await store.setProjectRule('/shop', text, true)
      for (const output of ['Before it', `Rules:\n- ${text}`])
        await store.addCompaction('b', { length: 1, messages: [output], receipt }, 1)
      await store.addControl('b', { action: 'lift', item: { kind: 'rule', text }, afterRef: 1, time: '2999' })
      expect((await store.forgetEntry('a', 1)).conversations).toEqual(['a', 'b'])
      expect((await store.compactions('b')).map(({ state }) => state)).toEqual(['in-use', 'forgotten'])
      expect(await store.controls('b')).toEqual([])
    })

    it('takes a conversation, and refuses its transcript', async () => {
      const { store, found } = await holding(text)
      expect(await store.forget('a', '2000-01-01')).toBe(false)
      expect(await store.forget('a')).toBe(true)
      expect([await store.list(), await found('zebulon'), await store.isForgotten('a')]).toEqual([[], [], true])
      await expect(store.create({ id: 'a', format: 'pi' })).rejects.toThrow('was forgotten')
      expect(await store.create({ id: 'a', format: 'anthropic' })).toMatchObject({ length: 0 })
    })
  })
}
