import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import {
  API_FORMATS,
  parallel,
  reasoned,
  render,
  type Script,
  say,
  scripts,
  shell,
  turn,
  user,
} from '../../../test/support/histories/index.js'
import { strictProviderFaults } from '../../../test/support/strict-provider/index.js'
import { BRIEFING_MARK, type Entry } from '../../core/conversation/entry.js'
import { textTokens } from '../../core/tokens/text-tokens.js'
import { readConversation } from '../index.js'
import { DIALECTS } from './index.js'

const BRIEFING = `${BRIEFING_MARK}\nA record.\nEnd of record; see Now.`

const forScripts = (check: (script: Script) => void) =>
  fc.assert(fc.property(scripts({ maxTurns: 3 }), check), { seed: 7, numRuns: 60 })

const gist = (entries: readonly Entry[]) =>
  entries.flatMap((entry) =>
    entry.kind === 'system' ? [] : [[entry.kind, 'text' in entry ? entry.text : 'input' in entry && entry.input]],
  )

describe.each(API_FORMATS)('%s', (format) => {
  const dialect = DIALECTS[format]

  test('accepts valid histories, as the strict provider does', () => {
    forScripts((script) => {
      const messages = render(script, format)
      expect(strictProviderFaults(format, messages, messages)).toEqual([])
      expect(dialect.faults(messages)).toEqual([])
    })
  })

  test('reads what was said, and pairs each result with its call', () => {
    forScripts((script) => {
      const { entries } = readConversation(render(script, format), format)
      const texts = (kind: Entry['kind']) =>
        entries.flatMap((entry) => (entry.kind === kind && 'text' in entry ? [entry.text] : []))
      const said = (type: string) => script.flatMap((step) => (step.type === type && step.text ? [step.text] : []))
      expect(texts('human')).toEqual(said('user'))
      expect(texts('agent')).toEqual(said('agent'))
      const outputs = new Map(entries.flatMap((entry) => (entry.kind === 'result' ? [[entry.callId, entry.text]] : [])))
      const calls = entries.filter((entry) => entry.kind === 'call').filter(({ name }) => name !== 'web_search')
      expect(calls.map(({ name, input, id }) => [name, input, outputs.get(id)])).toEqual(
        script
          .flatMap((step) => (step.type === 'agent' ? step.calls : []))
          .map(({ name, input, output }) => [name, input, output]),
      )
    })
  })

  test('every tail that it allows is accepted after a briefing, and reads back', () => {
    forScripts((script) => {
      const messages = render(script, format)
      const untouched = structuredClone(messages)
      const entries = dialect.read(messages)
      const leading = dialect.leading(messages)
      for (let start = leading; start <= messages.length; start++) {
        const tail = dialect.tail(messages, start)
        if (!tail) continue
        const carried = messages.slice(leading, start).filter(dialect.isSystem)
        const output = [...messages.slice(0, leading), ...dialect.assemble(BRIEFING, carried, tail)]
        expect(strictProviderFaults(format, output, messages)).toEqual([])
        expect(dialect.faults(output)).toEqual([])
        expect(output.filter(dialect.isSystem)).toEqual(messages.filter(dialect.isSystem))
        expect(tail.filter((message) => dialect.boundReasoning(message) > 0)).toEqual([])
        expect(gist(dialect.read(output))).toEqual([
          ['briefing', BRIEFING],
          ...gist(entries.filter(({ message }) => message >= start)),
        ])
      }
      expect(messages).toEqual(untouched)
    })
  })

  test('finds a fault wherever losing one message makes the strict provider find one', () => {
    forScripts((script) => {
      const messages = render(script, format)
      for (const index of messages.keys()) {
        const damaged = messages.toSpliced(index, 1)
        expect(dialect.faults(damaged).length > 0).toBe(strictProviderFaults(format, damaged).length > 0)
      }
    })
  })

  test('counts at least the tokens of its text', () => {
    forScripts((script) => {
      for (const message of render(script, format))
        expect(dialect.tokens(message)).toBeGreaterThan(textTokens(dialect.text(message)))
    })
  })

  test('allows a cut between rounds and nowhere inside one', () => {
    const steps = [user('Build.'), parallel(shell('a', '1'), shell('b', '2')), shell('c', '3'), say('Built.')]
    const messages = render(steps, format)
    const allowed = [...messages.keys()].filter((start) => dialect.tail(messages, start))
    expect(allowed).toEqual(steps.map((_, count) => render(steps.slice(0, count), format).length))
    expect(dialect.tail(messages, messages.length)).toEqual([])
  })

  test('keeps no tail of an open loop whose reasoning is bound, but does once the turn has ended', () => {
    const open = [user('Build.'), reasoned(shell('make', 'ok'))]
    const isBound = format === 'anthropic' || format === 'openai-responses'
    expect(dialect.tail(render(open, format), 1) === undefined).toBe(isBound)
    expect(dialect.tail(render([...open, say('Built.')], format), 1)).toBeDefined()
    expect(dialect.tail(render([...open, say('Built.'), user('Again.'), shell('make', 'ok')], format), 1)).toBeDefined()
  })

  test('passes unknown fields in a tail untouched', () => {
    const messages = render([...turn('Look.', 'Seen.', 1), user('More.', { unknownFields: true, image: true })], format)
    expect(dialect.tail(messages, messages.length - 1)).toEqual(messages.slice(-1))
  })

  test('takes a briefing anywhere but first for a summary of the host', () => {
    const entries = dialect.read(render([user('Hi.'), say(BRIEFING), user(BRIEFING)], format))
    expect(entries).toMatchObject([{ kind: 'human' }, { kind: 'agent' }, { kind: 'host', topic: 'summary' }])
  })

  test('splits host text from the prompt, and keeps its image', () => {
    const messages = render([user('<system-reminder>Be brief.</system-reminder>\nFix it.', { image: true })], format)
    expect(dialect.read(messages)).toMatchObject([
      { kind: 'host' },
      { kind: 'human', text: 'Fix it.', attachments: [{ kind: 'image', mediaType: 'image/png' }] },
    ])
  })
})
