import { truncateSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { foldLog } from '../../src/core/ledger/fold.js'
import { briefingTitle } from '../../src/core/text/briefing-lines.js'
import { readConversation } from '../../src/formats/index.js'
import { MAX_INPUT_BYTES } from '../../src/formats/parse-text.js'
import { compact } from '../../src/index.js'
import { FileFeed } from '../../src/service/ingest/file-feed.js'
import { notesFolder } from '../../src/service/now/files.js'
import { readNotes } from '../../src/service/now/notes.js'
import { scratchFolder } from '../support/command.js'
import { chores } from '../support/compacting.js'
import { listing, render, say, user } from '../support/histories/index.js'
import { writeFile } from '../support/now.js'
import { storedWith } from '../support/stored.js'
import { type Act, prompt, reply, WRITERS } from '../support/transcripts.js'

// Inputs that once overflowed the stack, took minutes, or were misread.

const afterBriefing = (lines: string) =>
  compact(render([user(`${briefingTitle(9)}\n\n${lines}`), say('Go on.'), ...chores(2)], 'anthropic'), { budget: 1500 })

it('reads back a list of 200,000 files', () => {
  expect(afterBriefing(`[2] Read: ${'a; '.repeat(200_000)}b`).status).toBe('compacted')
})

it('reads back every one of 600 pins with the same reference', () => {
  const pins = Array.from({ length: 600 }, (_, index) => `[0] Pin: > limit ${index}`)
  expect(afterBriefing(pins.join('\n')).ledger.items.filter(({ kind }) => kind === 'pin')).toHaveLength(600)
})

it('reads back a briefing that was cut inside a character', () => {
  expect(afterBriefing('[2] Pin: > Party \ud83c\n[3] Folder: /a\ud83c').status).toBe('compacted')
})

it('finds the one rule of 30,000 that is lifted, among as many sentences that speak of a change', () => {
  const names = Array.from({ length: 30_000 }, (_, index) => `part${index}`)
  const policy = names.map((name) => `Never edit ${name}. You can use x${name} now.`).join(' ')
  const { entries } = readConversation(
    render([user(policy), say('Noted.'), user('You can edit part7 now.')], 'anthropic'),
  )
  const ended = foldLog(entries).rules.all.filter(({ state }) => state !== 'active')
  expect(ended.map(({ passage }) => passage.text)).toEqual(['Never edit part7.'])
})

it('reads back owed work that an editor has wrapped', () => {
  const { status, text } = afterBriefing('[2] Job (running): j1 npm\n  run dev\n[3] Todo (pending): Add\n  a  test')
  expect(status).toBe('compacted')
  expect(text).toContain('j1 npm run dev')
})

it('compacts a transcript whose last prompt was cut inside a character', () => {
  const acts: Act[] = [
    prompt('Test it.'),
    { act: 'run', text: listing(1, 400) },
    reply('Done.'),
    prompt('Party \ud83c'),
  ]
  expect(compact(WRITERS['claude-code'](acts, 'one'), { budget: 1500 }).status).toBe('compacted')
})

it.each(['a.json', 'a.jsonl'])('does not ingest %s with more than the limit in one piece', async (name) => {
  const file = writeFile(join(scratchFolder(), name), '')
  truncateSync(file, MAX_INPUT_BYTES + 1)
  await expect(new FileFeed(file).read()).rejects.toThrow('over the limit of 500 MB')
})

it('does not store a message that it could never compact', async () => {
  const conversation = await storedWith(chores(1))
  await expect(conversation.append([{ role: 'user', content: 'a '.repeat(3e6) }])).rejects.toThrow('over the limit')
  expect((await conversation.compact()).status).toBe('unchanged')
})

it.each([' \n', '\r'])('reads the front matter of a note whose lines end in %j', async (ending) => {
  const home = scratchFolder()
  writeFile(join(notesFolder('one', home), 'a.md'), ['---', 'title: Old', 'title: New', '---', 'Text.'].join(ending))
  expect(await readNotes(['one'], home)).toMatchObject([{ title: 'New', body: 'Text.' }])
})

it('takes no rule from the middle of a copied web page', () => {
  const links = Array.from({ length: 45 }, (_, index) => `There is more about topic ${index} in [the guide](/docs).`)
  const page = ['Never edit vendor/.', ...links, 'Do not share my personal information', 'Always run the linter.']
  const { entries } = readConversation(render([user(page.join('\n'))], 'anthropic'))
  expect(foldLog(entries).rules.all.map(({ passage }) => passage.text)).toEqual([page[0], page.at(-1)])
})
