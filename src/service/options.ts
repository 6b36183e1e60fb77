import type { Settings } from '../core/compaction/compact-conversation.js'
import { InputError } from '../core/input-error.js'
import { TOOL_ROLES, type ToolTable } from '../core/work/tools.js'
import { FORMAT_NAMES, type FormatName } from '../formats/index.js'

export interface ReadOptions {
  /** Overrides recognition by shape. */
  format?: FormatName
  /** The provider's tokens for each estimated one, from `calibrate`. Default 1. */
  scale?: number
}

export interface CompactOptions extends ReadOptions {
  /** The most tokens of all returned messages. Default: the system messages plus a quarter of `window`, 12,000 at most. */
  budget?: number
  /** How much smaller than the input the output must be, strictly between 0 and 1. Default 0.3. */
  minReduction?: number
  /** The model's context window in tokens. It sets the default budget. */
  window?: number
  /** A topic to favour in the room that is left after rules and owed work. */
  focus?: string
  /** What your own tools do, by name, such as `{ run_sql: 'other', open_doc: 'read' }`. */
  tools?: ToolTable
}

export type Requirement = [isMet: (value: unknown) => boolean, expected: string]

export const tokenCount: Requirement = [
  (value) => Number.isSafeInteger(value) && (value as number) > 0,
  'a whole number above 0',
]
const between = (low: number, high: number): Requirement => [
  (value) => typeof value === 'number' && value > low && value < high,
  `a number strictly between ${low} and ${high}`,
]
const isToolTable = (value: unknown) =>
  typeof value === 'object' && value !== null && Object.values(value).every((role) => TOOL_ROLES.includes(role))

const REQUIREMENTS = {
  budget: tokenCount,
  minReduction: between(0, 1),
  window: tokenCount,
  focus: [(value) => typeof value === 'string', 'a string'],
  tools: [isToolTable, `an object whose values are among: ${TOOL_ROLES.join(', ')}`],
  format: [(value) => FORMAT_NAMES.includes(value as FormatName), `one of: ${FORMAT_NAMES.join(', ')}`],
  scale: between(0.1, 10),
  maxTokens: tokenCount,
  cursor: [(value) => typeof value === 'string', 'the `next` of an earlier page'],
  fromLatestSummary: [(value) => typeof value === 'boolean', 'true or false'],
} satisfies Record<string, Requirement>

type OptionName = keyof typeof REQUIREMENTS

/** A misspelt option is an error: ignoring it would give a wrong result in silence. */
export function checkOptions(options: object, allowed: readonly OptionName[]): void {
  if (typeof options !== 'object' || options === null) throw new InputError('The options must be an object.')
  for (const [name, value] of Object.entries(options)) {
    if (!allowed.includes(name as OptionName))
      throw new InputError(`Unknown option "${name}". Use: ${allowed.join(', ')}.`)
    const [isMet, expected]: Requirement = REQUIREMENTS[name as OptionName]
    if (value !== undefined && !isMet(value)) throw new InputError(`The option "${name}" must be ${expected}.`)
  }
}

export function settingsOf(options: CompactOptions): Settings {
  checkOptions(options, ['budget', 'minReduction', 'window', 'focus', 'tools', 'format', 'scale'])
  return { ...options, minReduction: options.minReduction ?? 0.3, scale: options.scale ?? 1 }
}
