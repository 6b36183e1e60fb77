import { changesBy, resolvePath } from './files.js'
import { operands } from './shell.js'
import type { Step } from './step.js'
import { argument } from './tools.js'

/** A file or symbol, and how much of the agent's attention it holds. */
export interface Well {
  name: string
  /** Each use adds 1, halved for every `HALF_LIFE` steps since. */
  strength: number
  ref: number
}

const HALF_LIFE = 40
/** Past this many steps, nothing is left of a use. */
const HORIZON = 400
const READS = /^(?:cat|head|tail|sed|nl|less|bat|Get-Content)$/
const SEARCHES = /^(?:rg|grep|ag)$/
const FILE = /^[\w@~./\\:[\]() -]+\.[A-Za-z]\w{0,7}$/
const SYMBOL = /\b(?=\w*(?:[a-z][A-Z]|[A-Za-z]_[A-Za-z]))[A-Za-z_]\w{4,50}\b/g

function filesUsedBy(step: Step): string[] {
  if (step.role === 'read' || step.role === 'search')
    return [argument(step.input, 'path') ?? ''].filter((path) => FILE.test(path))
  const read = step.commands.flatMap(({ program, args }) =>
    READS.test(program) ? operands(args) : SEARCHES.test(program) ? operands(args).slice(1) : [],
  )
  return [...read.filter((path) => path.length < 300 && FILE.test(path)), ...changesBy(step).map(([path]) => path)]
}

function symbolsSoughtBy({ role, input, commands }: Step): string[] {
  const patterns =
    role === 'search'
      ? [argument(input, 'pattern') ?? '']
      : commands.flatMap(({ program, args }) => (SEARCHES.test(program) ? (operands(args)[0] ?? []) : []))
  return patterns.flatMap((pattern) => pattern.slice(0, 600).replace(/\\\w/g, ' ').match(SYMBOL) ?? [])
}

/** The files used and the symbols searched for, each strongest first. */
export function attention(steps: readonly Step[], folder: string): { files: Well[]; symbols: Well[] } {
  const [files, symbols] = [new Map<string, Well>(), new Map<string, Well>()]
  const recent = steps.slice(-HORIZON)
  for (const [index, step] of recent.entries()) {
    if (step.outcome !== 'ok') continue
    const weight = 0.5 ** ((recent.length - 1 - index) / HALF_LIFE)
    const touch = (wells: Map<string, Well>, name: string) =>
      wells.set(name, { name, strength: (wells.get(name)?.strength ?? 0) + weight, ref: step.ref })
    for (const path of filesUsedBy(step)) touch(files, resolvePath(path, folder))
    for (const symbol of new Set(symbolsSoughtBy(step))) touch(symbols, symbol)
  }
  const ranked = (wells: Map<string, Well>) => [...wells.values()].sort((a, b) => b.strength - a.strength)
  return { files: ranked(files), symbols: ranked(symbols) }
}
