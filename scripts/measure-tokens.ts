// Usage: npx tsx scripts/measure-tokens.ts FOLDER [TOKENS_PER_SAMPLE]
// Prints the error of textTokens against o200k for each KIND.txt in FOLDER and for generated text, then its speed.
import { readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { textTokens } from '../src/core/tokens/text-tokens.js'
import { cutSamples, exactTokens, GENERATED_KINDS, generateText, seededRandom } from '../test/support/token-samples.js'

const [folder, size = '300'] = process.argv.slice(2)
if (!folder) throw new Error('Usage: measure-tokens.ts FOLDER [TOKENS_PER_SAMPLE]')

const random = seededRandom(2)
const texts = new Map<string, string>()
for (const file of readdirSync(folder).sort())
  texts.set(basename(file, '.txt'), readFileSync(join(folder, file), 'utf8'))
for (const kind of GENERATED_KINDS) texts.set(`${kind} (generated)`, generateText(kind, 50_000, random))

console.log('| Text | Samples | Mean | Lowest | Highest | Over 5% under | Over 20% over | Time ÷ JSON.parse |')
console.log('|---|--:|--:|--:|--:|--:|--:|--:|')
for (const [kind, text] of texts) {
  const samples = cutSamples(text, Number(size))
  if (samples.length === 0) continue
  const errors = samples.map((sample) => textTokens(sample) / exactTokens(sample) - 1)
  const mean = errors.reduce((sum, error) => sum + error) / errors.length
  const outside = [errors.filter((error) => error < -0.05), errors.filter((error) => error > 0.2)]
  const cells = [
    kind,
    errors.length,
    ...[mean, Math.min(...errors), Math.max(...errors)].map((error) => (error > 0 ? '+' : '') + percent(error)),
    ...outside.map(({ length }) => percent(length / errors.length)),
    timeAgainstParse(samples).toFixed(1),
  ]
  console.log(`| ${cells.join(' | ')} |`)
}

function percent(share: number): string {
  return `${(share * 100).toFixed(1)}%`
}

function timeAgainstParse(samples: string[]): number {
  const json = JSON.stringify(samples)
  const parsed: string[] = JSON.parse(json)
  return bestTime(() => parsed.map(textTokens)) / bestTime(() => JSON.parse(json))
}

function bestTime(work: () => unknown): number {
  const times = Array.from({ length: 9 }, () => {
    const start = performance.now()
    work()
    return performance.now() - start
  })
  return Math.min(...times)
}
