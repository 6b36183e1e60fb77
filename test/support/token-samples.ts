import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'

export type Random = () => number

const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() }

export function exactTokens(text: string): number {
  return countTokens(text, AS_PLAIN_TEXT)
}

/** Numbers in [0, 1), the same for the same seed. */
export function seededRandom(seed: number): Random {
  let state = seed
  return () => {
    state = (state + 0x9e3779b9) | 0
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad)
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97)
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32
  }
}

/** Cuts `text` into samples of about `tokens` tokens, at line ends where lines are short. Drops the remainder. */
export function cutSamples(text: string, tokens: number): string[] {
  const samples: string[] = []
  let sample = ''
  let count = 0
  for (const [line] of text.matchAll(/[^\n]{1,400}\n*/gu)) {
    sample += line
    count += exactTokens(line)
    if (count < tokens) continue
    samples.push(sample)
    sample = ''
    count = 0
  }
  return samples
}

const LOWER = 'abcdefghijklmnopqrstuvwxyz'
const UPPER = LOWER.toUpperCase()
const DIGITS = '0123456789'
const PUNCTUATION = '!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~'
const WORDS = `user order item cache queue worker request response session account payment invoice retry timeout config
  handler service client server index buffer stream parse render update delete create fetch status result value record
  message event batch shard replica token schema upload report total price name title email region`.split(/\s+/)

const below = (random: Random, limit: number) => Math.floor(random() * limit)
const pick = <T>(random: Random, items: ArrayLike<T>) => items[below(random, items.length)] as T
const several = (count: number, make: () => string, joint = '') => Array.from({ length: count }, make).join(joint)
const drawn = (random: Random, alphabet: string, length: number) => several(length, () => pick(random, alphabet))
const hex = (random: Random, length: number) => drawn(random, `${DIGITS}abcdef`, length)
const uuid = (random: Random) => [8, 4, 4, 4, 12].map((length) => hex(random, length)).join('-')
const words = (random: Random, most: number, joint: string) =>
  several(1 + below(random, most), () => pick(random, WORDS), joint)
const camelCase = (random: Random) => words(random, 4, ' ').replace(/ (.)/g, (_, first: string) => first.toUpperCase())
const time = (random: Random) => new Date(1.7e12 + below(random, 1e11)).toISOString()
const address = (random: Random) => several(4, () => String(below(random, 256)), '.')
const between = (random: Random, first: number, last: number) =>
  String.fromCodePoint(first + below(random, last - first + 1))

function record(random: Random): unknown {
  return {
    id: random() < 0.5 ? uuid(random) : below(random, 1e6),
    [camelCase(random)]: words(random, 5, ' '),
    [words(random, 2, '_')]: pick(random, [true, false, null, below(random, 1e5) / 100, time(random)]),
    [pick(random, WORDS)]: { [camelCase(random)]: [below(random, 100), pick(random, WORDS)] },
  }
}

function logLine(random: Random): string {
  const level = pick(random, ['INFO', 'INFO', 'DEBUG', 'WARN', 'ERROR'])
  const path = `/api/v1/${words(random, 2, '/')}/${below(random, 1e5)}`
  const took = `${below(random, 2000)}ms`
  return pick(random, [
    `${time(random)} ${level} [${pick(random, WORDS)}-${below(random, 9)}] ${words(random, 5, ' ')} took=${took}`,
    `${address(random)} - - [${time(random)}] "GET ${path} HTTP/1.1" 200 ${below(random, 1e5)}`,
    `time=${time(random)} level=${level.toLowerCase()} msg="${words(random, 4, ' ')}" trace_id=${hex(random, 16)}`,
    `    at ${camelCase(random)} (/app/src/${words(random, 3, '/')}.js:${below(random, 900)}:${below(random, 80)})`,
    `\u001b[32m✓\u001b[0m ${words(random, 6, ' ')} \u001b[2m(${took})\u001b[22m`,
  ])
}

const LINE_MAKERS = {
  base64: (random) => drawn(random, `${UPPER}${LOWER}${DIGITS}${pick(random, ['+/', '-_'])}`, pick(random, [76, 900])),
  'base64-of-text': (random) =>
    btoa(several(4, () => (random() < 0.5 ? JSON.stringify(record(random)) : words(random, 20, ' ')), ' ')),
  hashes: (random) => pick(random, [hex(random, 40), hex(random, 64), hex(random, 32).toUpperCase(), uuid(random)]),
  numbers: (random) =>
    several(8, () => String(random() * 10 ** below(random, 7)).slice(0, 1 + below(random, 16)), pick(random, ', \t')),
  'json-compact': (random) => JSON.stringify([record(random), record(random)]),
  'json-indented': (random) => JSON.stringify([record(random), record(random)], null, pick(random, [2, 4, '\t'])),
  'server-logs': (random) => logLine(random) + (random() < 0.1 ? '\r' : ''),
  identifiers: (random) => several(6, () => camelCase(random), pick(random, [' ', ', ', '.'])),
  emoji: (random) =>
    several(
      12,
      () =>
        pick(random, [
          between(random, 0x1f600, 0x1f64f),
          between(random, 0x1f300, 0x1f5ff),
          between(random, 0x1f90c, 0x1f9ff),
          pick(random, ['✅', '❌', '⚠️', '❤️', '👍🏽', '🚀', '🎉', '🔥', '✨', '👩‍💻', '🇯🇵']),
        ]),
      pick(random, ['', ' ']),
    ),
  'random-letters': (random) =>
    several(8, () => drawn(random, pick(random, [LOWER, LOWER, UPPER, LOWER + DIGITS]), 2 + below(random, 30)), ' '),
  'random-ascii': (random) => drawn(random, `${LOWER}${UPPER}${DIGITS}${PUNCTUATION} `, 80),
  'random-unicode': (random) => {
    const first =
      random() < 0.1 ? 0x20000 : pick(random, [below(random, 0x3000), below(random, 0xd700), 0xe000, 0xff00])
    return several(30, () => between(random, first, first + 127) + (random() < 0.1 ? ' ' : ''))
  },
} satisfies Record<string, (random: Random) => string>

export type GeneratedKind = keyof typeof LINE_MAKERS
export const GENERATED_KINDS = Object.keys(LINE_MAKERS) as GeneratedKind[]

/** Machine-made text of at least `length` characters. */
export function generateText(kind: GeneratedKind, length: number, random: Random): string {
  let text = ''
  while (text.length < length) text += `${LINE_MAKERS[kind](random)}\n`
  return text
}

/** Characters and pairs that turn up in long runs: padding, rulers, progress bars and test filler. */
export const RUN_UNITS = [
  ...`${LOWER}${UPPER}0${PUNCTUATION} \t\n\0─━═█░…—é中あ😀\ufffd`,
  '\r\n',
  '. ',
  '- ',
  'x ',
  'ab',
]
