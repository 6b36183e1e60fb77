import type { Moment } from '../ledger/moment.js'
import { redact } from '../secrets/redact.js'
import { changesBy } from '../work/files.js'
import { operands } from '../work/shell.js'
import type { Step } from '../work/step.js'
import { argument } from '../work/tools.js'

/** A file's own name or a symbol, and how much of the agent's attention it holds. */
export interface Well {
  name: string
  /** From 0 to 1: roughly the chance that one of the next calls uses it. */
  strength: number
  ref: number
  /** The text that it was last seen in. */
  seenIn: string
}

/** How much a mention counts, by where it is. From a regression on which names agents' next 40 calls used. */
const WEIGHTS = {
  path: 1.6,
  command: 1.5,
  argument: 1.3,
  human: 1.2,
  found: 0.8,
  sought: 0.7,
  written: 0.55,
  output: 0.5,
  said: 0.45,
  read: 0.15,
}
type Place = keyof typeof WEIGHTS
const FILE_BONUS = 1.2
const BASELINE = -5
/** A mention counts half after this many steps. */
const HALF_LIFE = 20
/** How many steps back, and how far into a text, names are looked for. Further back gained nothing. */
const HORIZON = { steps: 250, outputs: 80, reads: 6, characters: 3000 }

const ESCAPE = /\\[bnstw](?![a-z])/g
const NAME =
  /\b[A-Za-z_][\w-]{0,60}(?:\.[a-z]{1,8})?\.(?:[cm]?[jt]sx?|go|py|rs|rb|java|kt|swift|c|h|cpp|cs|php|sh|mdx?|jsonc?|ya?ml|toml|s?css|html|vue|sql|nix|tf|ex|lua|dart|png|svg|txt)\b|\b[A-Za-z][a-z]{0,20}(?:[A-Z][a-z]|_[A-Za-z])\w{2,40}\b|(?<![\w-])(?=[a-f]{0,8}\d)(?=\d{0,8}[a-f])[\da-f]{7,9}(?![\w-])/g

function* mentionsIn(moment: Moment, stepsAgo: number): Generator<[Place, string | undefined]> {
  if (moment.kind === 'remark') return yield ['said', moment.text]
  if (moment.kind === 'statement')
    return yield [
      'human',
      moment.passages
        .slice(0, 40)
        .map(({ text }) => text)
        .join(' '),
    ]
  const { role, input, output, description } = moment
  if (description) return yield ['command', description]
  if (role === 'shell') yield ['command', argument(input, 'command')]
  else if (role === 'search') yield ['sought', [argument(input, 'pattern'), argument(input, 'path')].join(' ')]
  else if (role === 'read') yield ['path', argument(input, 'path')]
  else if (role === 'edit' || role === 'write' || role === 'patch') {
    yield [
      'path',
      changesBy(moment)
        .map(([path]) => path)
        .join(' '),
    ]
    return yield ['written', argument(input, role === 'patch' ? 'patch' : 'written')]
  } else
    yield [
      'argument',
      Object.values(input)
        .filter((value) => typeof value === 'string')
        .join(' '),
    ]
  // Fetched pages are nobody's working set.
  if (role === 'fetch' || stepsAgo >= (role === 'read' ? HORIZON.reads : HORIZON.outputs)) return
  yield [role === 'search' ? 'found' : role === 'read' ? 'read' : 'output', output]
}

/** The names that hold the agent's attention, strongest first. */
export function attention(moments: readonly Moment[]): Well[] {
  const wells = new Map<string, Well & { sums: Partial<Record<Place, number>> }>()
  let stepsAgo = 0
  for (
    let index = moments.length - 1;
    index >= Math.max(0, moments.length - 2 * HORIZON.steps) && stepsAgo < HORIZON.steps;
    index--
  ) {
    const moment = moments[index] as Moment
    for (const [place, text = ''] of mentionsIn(moment, stepsAgo)) {
      const seenIn = text.slice(0, HORIZON.characters)
      const names = new Set(seenIn.replace(ESCAPE, ' ').match(NAME))
      // One name among hundreds in a listing says little.
      const weight = 1 / ((1 + stepsAgo / HALF_LIFE) * Math.sqrt(Math.max(1, names.size / 6)))
      for (const name of names) {
        const well = wells.get(name) ?? { name, strength: 0, ref: moment.ref, seenIn, sums: {} }
        wells.set(name, well)
        well.sums[place] = (well.sums[place] ?? 0) + weight
      }
    }
    if (moment.kind === 'step') stepsAgo++
  }
  for (const well of wells.values()) {
    let score = BASELINE + (well.name.includes('.') ? FILE_BONUS : 0)
    for (const place in well.sums) score += WEIGHTS[place as Place] * Math.sqrt(well.sums[place as Place] as number)
    well.strength = 1 / (1 + Math.exp(-score))
  }
  return [...wells.values()].sort((a, b) => b.strength - a.strength)
}

/** A part of a secret can look like a symbol. */
export function withoutSecrets(wells: readonly Well[]): Well[] {
  const redacted = new Map<string, string>()
  return wells.filter(({ name, seenIn }) => {
    if (!redacted.has(seenIn)) redacted.set(seenIn, redact(seenIn))
    return redacted.get(seenIn)?.includes(name)
  })
}

const READS = /^(?:cat|head|tail|sed|nl|less|bat|Get-Content)$/
const FILE = /^[\w@~./\\:[\]() -]{1,300}\.[A-Za-z]\w{0,7}$/

export function filesReadBy({ role, input, commands, outcome }: Step): string[] {
  if (outcome !== 'ok') return []
  if (role === 'read') return [argument(input, 'path') ?? []].flat()
  return commands.flatMap(({ program, args }) =>
    READS.test(program) ? operands(args).filter((path) => FILE.test(path)) : [],
  )
}
