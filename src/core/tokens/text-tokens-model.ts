/**
 * Each character of a text adds four fitted costs, none negative, chosen by:
 * - the pair of symbols that ends at it, where a symbol is an ASCII character or a group of others;
 * - the shape of the last six characters (lower case, upper case, digit or other), which counts words and numbers;
 * - hashes of the last three and the last five characters, which tell common spellings from rare ones.
 */

/** A cost of this much is one token. */
export const COST_PER_TOKEN = 768
/** A cost is stored as its square root, so small costs are the most exact. */
export const MAX_COST_ROOT = 51
export const COSTS_PER_CHARACTER = 4

const PAIRS = 1 << 14
const SHAPES = 1 << 12
const HASH_BITS = 15
export const FIRST_HASH_SLOT = PAIRS + SHAPES
export const COST_SLOTS = FIRST_HASH_SLOT + (1 << HASH_BITS)

const HASH_SHIFT = 32 - HASH_BITS
const SHORT_MIX = 0x2c1b3c6d
const LONG_MIX = 0x297a2d39
/** From here on a character is a syllable or a word, and two say as much as three letters. */
const FIRST_DENSE_CODE = 0x3000

export const SHAPE = { other: 0, lower: 1, upper: 2, digit: 3 } as const

/** Packs what the model knows of one UTF-16 code unit. All digits hash as zero, by taking off their `digitValue`. */
export function packTraits(symbol: number, shape: number, digitValue = 0): number {
  return (digitValue << 9) | (symbol << 2) | shape
}

/** The cost of `text`, read as if it followed a line break. */
export function textCost(text: string, traitsByCode: Uint16Array, costs: Uint16Array): number {
  let pair = 0
  let shape = 0
  let short = 10
  let long = 10
  let total = 0
  for (let index = 0, end = text.length; index < end; index++) {
    const code = text.charCodeAt(index)
    const traits = traitsByCode[code] as number
    const key = code - (traits >> 9)
    pair = ((pair << 7) | ((traits >> 2) & 127)) & (PAIRS - 1)
    shape = ((shape << 2) | (traits & 3)) & (SHAPES - 1)
    short = (short << (code < FIRST_DENSE_CODE ? 11 : 16)) ^ key
    long = (long << (code < FIRST_DENSE_CODE ? 7 : 31)) ^ key
    total +=
      (costs[pair] as number) +
      (costs[PAIRS + shape] as number) +
      (costs[FIRST_HASH_SLOT + (Math.imul(short, SHORT_MIX) >>> HASH_SHIFT)] as number) +
      (costs[FIRST_HASH_SLOT + (Math.imul(long, LONG_MIX) >>> HASH_SHIFT)] as number)
  }
  return total
}

/** The slots that `textCost` adds up, for fitting. The steps are written twice to keep calls out of the hot loop. */
export function costSlots(text: string, traitsByCode: Uint16Array): Uint16Array {
  const slots = new Uint16Array(text.length * COSTS_PER_CHARACTER)
  let pair = 0
  let shape = 0
  let short = 10
  let long = 10
  for (let index = 0, at = 0; index < text.length; index++) {
    const code = text.charCodeAt(index)
    const traits = traitsByCode[code] as number
    const key = code - (traits >> 9)
    pair = ((pair << 7) | ((traits >> 2) & 127)) & (PAIRS - 1)
    shape = ((shape << 2) | (traits & 3)) & (SHAPES - 1)
    short = (short << (code < FIRST_DENSE_CODE ? 11 : 16)) ^ key
    long = (long << (code < FIRST_DENSE_CODE ? 7 : 31)) ^ key
    slots[at++] = pair
    slots[at++] = PAIRS + shape
    slots[at++] = FIRST_HASH_SLOT + (Math.imul(short, SHORT_MIX) >>> HASH_SHIFT)
    slots[at++] = FIRST_HASH_SLOT + (Math.imul(long, LONG_MIX) >>> HASH_SHIFT)
  }
  return slots
}
