import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest'
import { CAUSE, CHECKOUT, edits, scripted, stored } from '../../../test/observer/checkout.js'
import { scratchFolder } from '../../../test/support/command.js'
import { render, type Script, say, user, work } from '../../../test/support/histories/index.js'
import { openConversation } from '../../node.js'
import { forgetEntry } from '../manage.js'
import { writeSetting } from '../settings.js'
import { applyReply, type ModelRequest, nextRequest } from './index.js'
import { inputTokensOf } from './schedule.js'

const report = (index: number) => say(`Report ${index}. ${'Each order is put on the queue again. '.repeat(80)}`)
const talk = (turns: number, reads = 0): Script =>
  Array.from({ length: turns }, (_, index) => [user('Go on.'), ...work(reads), report(index)]).flat()
const costCap = 100

afterEach(() => vi.useRealTimers())

describe('the observer', () => {
  it('leaves a slight conversation solo, until it weighs more or heads for compaction', async () => {
    const slight = [user('Fix the typo in the README.'), ...talk(3)]
    const passes = async (script: Script, window?: number) =>
      (await (await stored(script)).observe({ model: scripted('m'), costCap, window })).passes
    expect(await passes(slight)).toBe(0)
    expect(await passes(slight, 4000)).toBe(1)
    expect(await passes([...slight, user('Now change the public API.')].concat(say('Yes.')))).toBe(1)
  })

  it('waits until there is enough to read, or its notes are overtaken', async () => {
    const shop = await stored()
    expect((await shop.observe({ model: scripted('m'), costCap })).passes).toBe(0)
    await shop.append(talk(2))
    expect((await shop.observe({ model: scripted('m'), costCap })).passes).toBe(1)
    await shop.append([user('Go on.'), ...work(7)])
    expect((await shop.observe({ model: scripted('m'), costCap })).passes).toBe(0)
    await shop.append([say('All is done.')])
    expect((await shop.observe({ model: scripted('m'), costCap })).passes).toBe(0)
    expect((await shop.observe({ model: scripted('m'), costCap, contextTokens: 60_000 })).passes).toBe(1)
  })

  it.each([
    ['claude-sonnet-5-5', 'claude-sonnet-5-5'],
    ['claude-fable-5-1', 'claude-sonnet-5-5'],
    ['unlisted', undefined],
  ])('as %s beside %s stays under the cap, though every reply is as long as it may be', async (name, mainModel) => {
    const shop = await stored()
    const complete = async (request: ModelRequest) => ({
      text: edits(),
      usage: { input: 0, cacheWrite: inputTokensOf(request), output: request.maxOutputTokens },
    })
    let passes = 0
    for (let turn = 0; turn < 30; turn++) {
      await shop.append(talk(1, 6))
      passes += (await shop.observe({ model: { name, complete }, mainModel, window: 100_000 })).passes
      if (passes > 0) expect((await shop.status()).cost.share).toBeLessThanOrEqual(0.3)
    }
    expect(passes).toBeGreaterThan(0)
    expect((await shop.status()).cost.share).toBeGreaterThan(0.15)
  })
})

describe("a host's model", () => {
  async function lending() {
    const shop = await stored([...CHECKOUT, ...talk(2)])
    const next = () => nextRequest(shop.store, shop.id, { model: 'claude-opus-5-5', home: shop.home, costCap })
    const ticket = async () => (await next())?.ticket ?? 'none'
    const apply = (ticket: string, answer: Parameters<typeof applyReply>[3] = { text: edits(CAUSE) }) =>
      applyReply(shop.store, shop.id, ticket, answer)
    return { ...shop, next, ticket, apply }
  }

  it('gets one request at a time, whose reply counts once, though the conversation has grown', async () => {
    const shop = await lending()
    const requests = (await Promise.all([shop.next(), shop.next()])).filter((each) => each !== undefined)
    expect(requests).toHaveLength(1)
    await shop.append([user('Thanks.')])
    const ticket = requests[0]?.ticket ?? ''
    expect([await shop.apply(ticket), await shop.apply(ticket)]).toEqual([{ status: 'applied' }, { status: 'stale' }])
    expect(await shop.status()).toMatchObject({ notes: 1, readTo: 47, lastRef: 48, mode: 'observing' })
  })

  it('is asked again once a host has died with its request', async () => {
    const shop = await lending()
    const lost = await shop.ticket()
    vi.setSystemTime(Date.now() + 300_000)
    const again = await shop.ticket()
    expect([(await shop.apply(lost)).status, (await shop.apply(again)).status]).toEqual(['stale', 'applied'])
  })

  it('cannot bring back what was forgotten while it was writing', async () => {
    const shop = await lending()
    const ticket = await shop.ticket()
    await forgetEntry(shop.store, shop.id, 8, shop.home)
    expect(await shop.apply(ticket)).toEqual({ status: 'stale' })
    expect(await shop.store.observations(shop.id)).toEqual([])
  })

  it('is left alone for longer after each failure, which is told once', async () => {
    const shop = await lending()
    const fail = async () => shop.apply(await shop.ticket(), { error: 'API Error: 401 invalid login' })
    expect((await fail()).notice).toMatch(/^The observer is paused: claude-opus-5-5 was refused its key or login/)
    expect(await shop.next()).toBeUndefined()
    vi.setSystemTime(Date.now() + 301_000)
    expect(await fail()).toMatchObject({ status: 'failed', reason: expect.any(String) })
    vi.setSystemTime(Date.now() + 301_000)
    expect(await shop.next()).toBeUndefined()
    vi.setSystemTime(Date.now() + 301_000)
    expect(await fail()).not.toHaveProperty('notice')
  })

  it.each([
    ['observer', false],
    ['observerModel', 'compatible/own@http://127.0.0.1/v1'],
  ])('is not used with the setting %s at %j', async (name, value) => {
    const shop = await lending()
    writeSetting(name, value, shop.home)
    expect(await shop.next()).toBeUndefined()
  })
})

describe('in the library', () => {
  const messages = render([...CHECKOUT, ...talk(2)], 'anthropic')

  it('runs after an append', async () => {
    const observer = { model: scripted('m', edits(CAUSE)), costCap }
    const conversation = await openConversation('shop', { home: scratchFolder(), observer })
    onTestFinished(() => conversation.close())
    await conversation.append(messages)
    expect(await conversation.observerStatus()).toMatchObject({ notes: 1 })
    expect((await conversation.compact({ budget: 2000 })).text).toContain(CAUSE.text)
  })

  it('holds up neither a compaction nor closing, where a model never replies', async () => {
    const model = scripted('m', () => new Promise(() => {}))
    const conversation = await openConversation('shop', { home: scratchFolder(), observer: { model, costCap } })
    await conversation.append(messages)
    await expect.poll(() => model.requests.length, { timeout: 30_000 }).toBe(1)
    const observing = conversation.observe()
    expect((await conversation.compact({ budget: 2000 })).status).toBe('compacted')
    await conversation.close()
    expect(await observing).toEqual({ passes: 0, notices: [] })
  })

  it.each([
    [{}, /needs a "model"/],
    [{ model: 'gpt-5' }, /A model must be/],
    [{ modle: 'openai' }, /Unknown option "modle"/],
    [{ model: 'openai', costCap: 0 }, /"costCap" must be/],
  ])('refuses the options %j', (observer, message) =>
    expect(openConversation('shop', { home: scratchFolder(), observer })).rejects.toThrow(message),
  )
})
