import { COST_SLOTS, packTraits, SHAPE, WIDTH } from './text-tokens-model.js'

/** Names the groups of non-ASCII characters. Those from `FIRST_WORD_GROUP` on are letters. */
export const GROUP_NAMES = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijkl'
export const FIRST_WORD_GROUP = 9
/** The character that stands for a cost of zero. */
export const ZERO_COST_CODE = 40

const FIRST_GROUP_SYMBOL = 128 - GROUP_NAMES.length
const FIRST_CJK_CODE = 0x3000

/** `groupRuns` covers the code units from 128 up: a group's name, then the length of its run if over one. */
export function decodeTraits(groupRuns: string): Uint16Array {
  const traits = new Uint16Array(0x10000)
  setAsciiTraits(traits)
  let start = 128
  for (const run of groupRuns.match(/[A-Za-z]\d*/g) ?? []) {
    const group = GROUP_NAMES.indexOf(run.charAt(0))
    const end = start + Number(run.slice(1) || 1)
    const shape = group < FIRST_WORD_GROUP ? SHAPE.other : SHAPE.lower
    const width = start < FIRST_CJK_CODE ? WIDTH.letter : WIDTH.syllable
    traits.fill(packTraits(FIRST_GROUP_SYMBOL + group, shape, width), start, end)
    start = end
  }
  return traits
}

function setAsciiTraits(traits: Uint16Array): void {
  const [lineFeed, carriageReturn, tab, control, digit] = [0, 1, 2, 3, 4]
  traits.fill(packTraits(control, SHAPE.other), 0, 128)
  traits[10] = packTraits(lineFeed, SHAPE.other)
  traits[13] = packTraits(carriageReturn, SHAPE.other)
  traits[9] = packTraits(tab, SHAPE.other)
  let symbol = digit
  for (let code = 32; code < 127; code++) {
    if (code >= 48 && code <= 57) traits[code] = packTraits(digit, SHAPE.digit)
    else if (code >= 65 && code <= 90) traits[code] = packTraits(++symbol, SHAPE.upper)
    else if (code >= 97 && code <= 122) traits[code] = packTraits(++symbol, SHAPE.lower)
    else traits[code] = packTraits(++symbol, SHAPE.other)
  }
}

/** `costRoots` has one character a slot, and line breaks anywhere. */
export function decodeCosts(costRoots: string): Uint16Array {
  const costs = new Uint16Array(COST_SLOTS)
  for (let index = 0, slot = 0; index < costRoots.length; index++) {
    const root = costRoots.charCodeAt(index) - ZERO_COST_CODE
    if (root >= 0) costs[slot++] = root * root
  }
  return costs
}
