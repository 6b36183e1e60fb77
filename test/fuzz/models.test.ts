import fc from 'fast-check'
import { expect, it } from 'vitest'
import { fields, parseJson } from '../../src/formats/json.js'
import { ground, groundPoint } from '../../src/observer/ground.js'
import { readReply } from '../../src/observer/reply.js'
import { BodyParser } from '../../src/server/proxy/body-parser.js'
import { createReplyReader } from '../../src/server/proxy/reply-reader.js'
import { timedFold } from '../support/live.js'
import { fuzz, mutatedFile, mutatedJson, mutatedText, unlessRefused } from './mutate.js'
import { SCRIPT } from './samples.js'

it("takes from the observer's damaged reply only edits that cite the log", async () => {
  const fold = timedFold(SCRIPT)
  const ref = fold.dialogue.moments.find(({ kind }) => kind === 'statement')?.ref
  const evidence = { refs: [ref], quote: 'Fix the importer.', text: 'The importer is to be fixed.' }
  const edits = [
    { kind: 'decision', ...evidence, reason: 'It was asked for.', weight: 2, replaces: ['note-1'] },
    { kind: 'rule', ...evidence },
    { kind: 'lift', ...evidence, rule: 'rule-1' },
    { kind: 'retire', ...evidence, note: 'note-1' },
    { kind: 'flag', ...evidence, flag: 'drift', severity: 'low' },
  ]
  let taken = 0
  const replies = mutatedFile({ edits, confidence: 0.9 }, [
    'kind',
    'refs',
    'question',
    'dispute',
    '<think>',
    '</think>',
  ])
  await fuzz(fc.tuple(replies, fc.constantFrom('compressor', 'checker', 'monitor')), 5, ([text, role]) => {
    const read = readReply({ text }, 'edits')
    if (!('proposals' in read)) return
    for (const proposal of read.proposals) groundPoint(proposal, fold, fold.lastRef)
    for (const edit of ground(read.proposals, fold, { role, model: 'test', readTo: fold.lastRef }).edits) {
      expect(JSON.stringify(edit)).toMatch(new RegExp(`"refs?":\\[?(?:\\d+,)*${ref}\\b`))
      taken++
    }
  })
  expect(taken).toBeGreaterThan(0)
})

// The parser remembers a body only if it is large.
it.each([0, 2 ** 17])('splices a damaged body after %i known bytes as JSON.parse would', async (known) => {
  const start = `{"seed":1,"messages":[{"content":"${'a'.repeat(known)}"},`
  const rest = '{"content":["]\\",\\\\",{"messages":[1]}]} , {"content":"é"},[],2],"tools":[{"messages":[]}]}'
  const parser = new BodyParser()
  const parse = (text: string) => parser.parse(Buffer.from(text), 'messages', 'one')
  const texts = known
    ? mutatedText(rest).map((end) => start + end)
    : mutatedText(start + rest, ['"messages":[],', '"messages":1,'])
  await fuzz(fc.tuple(texts, fc.nat(4)), known ? 2 : 10, async ([text, cut]) => {
    parse(start + rest)
    const parsed = await unlessRefused(() => parse(text))
    if (!parsed) return
    const expected = fields(
      parseJson(
        Buffer.from(text)
          .toString()
          .replace(/^\uFEFF/, ''),
      ),
    )
    expect(parsed.body).toEqual(expected)
    const messages = [{ content: 'Briefing' }, ...parsed.messages.slice(cut)]
    expect(
      parseJson(
        parsed
          .with(messages)
          .toString()
          .replace(/^\uFEFF/, ''),
      ),
    ).toEqual({ ...expected, messages })
  })
})

it('reads a damaged reply the same however it is cut into chunks', async () => {
  const events = [
    { type: 'response.created', response: { usage: null, error: null } },
    { type: 'message_start', message: { usage: { input_tokens: 9 } } },
    { type: 'error', error: { message: 'Très long 🎉' } },
    { usage: { output_tokens: 3, input_tokens: null } },
  ]
  const streamOf = (all: unknown) =>
    [all]
      .flat()
      .map((event) => `event: e\ndata: ${JSON.stringify(event)}\n\n`)
      .join('')
  const bodies = fc.oneof(mutatedJson(events).map(streamOf), mutatedText(streamOf(events)), mutatedFile(events[3]))
  const types = fc.constantFrom('text/event-stream', 'application/json')
  await fuzz(
    fc.tuple(bodies, types, fc.constantFrom(200, 400), fc.integer({ min: 1, max: 9 })),
    10,
    ([body, type, status, size]) => {
      const bytes = Buffer.from(`${body}\n`)
      const readBy = (step: number) => {
        const reader = createReplyReader(status, type)
        for (let at = 0; at < bytes.length; at += step) reader.feed(bytes.subarray(at, at + step))
        reader.end()
        return [reader.opening, reader.usage]
      }
      expect(readBy(size)).toEqual(readBy(bytes.length))
    },
  )
})
