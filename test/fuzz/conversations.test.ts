import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, it, onTestFinished } from 'vitest'
import { foldLog } from '../../src/core/ledger/fold.js'
import { renderDocument } from '../../src/core/live/document.js'
import { liveStateOf } from '../../src/core/live/live-state.js'
import { FORMAT_NAMES, readConversation } from '../../src/formats/index.js'
import { compact, parseText } from '../../src/index.js'
import { FileFeed } from '../../src/service/ingest/file-feed.js'
import { Ingester } from '../../src/service/ingest/ingester.js'
import { openStore } from '../../src/store/open.js'
import { ROOT, scratchFolder } from '../support/command.js'
import { render, say, turn, user } from '../support/histories/index.js'
import { fuzz, mutatedJson, mutatedText, unlessRefused } from './mutate.js'
import { asFile, SAMPLES, SCRIPT } from './samples.js'

/** The field names and values that the readers look for, so that a mutation reaches branches that no sample does. */
const WORDS = [
  ...new Set(
    readdirSync(join(ROOT, 'src/formats'), { recursive: true, encoding: 'utf8' })
      .filter((name) => /(?<!\.test)\.ts$/.test(name))
      .flatMap(
        (name) =>
          readFileSync(join(ROOT, 'src/formats', name), 'utf8').match(/(?<=')[\w$-]+(?=')|(?<=\w\.)\w+\b(?![(.])/g) ??
          [],
      ),
  ),
].sort()

function compactAndShow(input: unknown): string {
  const { status, receipt } = compact(input, { budget: 900 })
  // The verifier guards against faults of the planner's, so only input that the provider would refuse may set it off.
  const problems = receipt.checks.flatMap((check) => check.problems)
  expect(problems.filter((problem) => !/^message [1-9]\d* holds half a surrogate/.test(problem))).toEqual([])
  const fold = foldLog(readConversation(input).entries)
  renderDocument(liveStateOf(fold, { id: 'one', updatedAt: '2026-01-01T00:00:00Z' }))
  return status
}

describe.each(FORMAT_NAMES)('%s', (format) => {
  const sample = SAMPLES[format]

  it('compacts a damaged conversation, or says what is wrong with it', async () => {
    expect(readConversation(sample).format).toBe(format)
    expect(compactAndShow(sample)).toBe('compacted')
    await fuzz(mutatedJson(sample, WORDS), 1, (input) => unlessRefused(() => compactAndShow(input)))
  })

  it('reads a damaged file, or says what is wrong with it', () =>
    fuzz(mutatedText(asFile(sample)), 1, (text) => unlessRefused(() => readConversation(parseText(text).value))))

  it('stores a damaged file, or says what is wrong with it', async () => {
    const file = join(scratchFolder(), 'one.jsonl')
    const store = await openStore(':memory:')
    onTestFinished(() => store.close())
    await fuzz(fc.oneof(mutatedJson(sample, WORDS).map(asFile), mutatedText(asFile(sample))), 0.25, (text) => {
      writeFileSync(file, text)
      return unlessRefused(() => new Ingester(store, new FileFeed(file)).sync())
    })
  })
})

it('reads a damaged briefing back', async () => {
  const [briefing = ''] =
    /# Threadkeep briefing.*\nEnd of record.*?$/ms.exec(compact(render(SCRIPT, 'anthropic'), { budget: 1400 }).text) ??
    []
  expect(briefing).toContain('Never edit vendor/.')
  const heads = [
    'User',
    'User (standing)',
    'User (open)',
    'Asked',
    'Pin',
    'Call (ok)',
    'Changed',
    'Read',
    'Plan',
    'Job (running)',
    'Todo',
    'Archived (9 rules)',
    'Attached',
    'Folder',
  ]
  const words = heads.flatMap((head) => [0, 3, 999_999_999_999].map((ref) => `\n[${ref}] ${head}: `))
  await fuzz(mutatedText(briefing, words), 2, (text) =>
    compactAndShow(render([user(text), say('Go on.'), ...turn('Now the exporter.', 'Done.', 2)], 'anthropic')),
  )
})
