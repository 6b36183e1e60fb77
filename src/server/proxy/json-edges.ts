import { parseJson } from '../../formats/json.js'

const [QUOTE, COMMA, COLON, BACKSLASH, OPEN_LIST] = [34, 44, 58, 92, 91]
const isOpening = (byte: number | undefined) => byte === OPEN_LIST || byte === 123
const isClosing = (byte: number | undefined) => byte === 93 || byte === 125

function closingQuote(json: Buffer, opening: number): number {
  let at = opening + 1
  while (at < json.length && json[at] !== QUOTE) at += json[at] === BACKSLASH ? 2 : 1
  return at
}

/** The place of the bracket that opens an object's list `field`, searching from a place at `depth`. */
export function listStart(json: Buffer, field: string, from = 0, depth = 0): number | undefined {
  let lastString = from
  let isInField = false
  for (let at = from; at < json.length; at++) {
    const byte = json[at]
    if (byte === QUOTE) {
      lastString = at
      at = closingQuote(json, at)
    } else if (byte === COLON && depth === 1) isInField = parseJson(json.toString('utf8', lastString, at)) === field
    else if (byte === OPEN_LIST && depth === 1 && isInField) return at
    else if (isOpening(byte)) depth++
    else if (isClosing(byte)) depth--
  }
  return undefined
}

/** The places of the commas between a list's items after `from`, and of the bracket that closes it. */
export function edgesAfter(json: Buffer, from: number): number[] {
  const edges: number[] = []
  let depth = 0
  for (let at = from + 1; at < json.length && depth >= 0; at++) {
    const byte = json[at]
    if (byte === QUOTE) at = closingQuote(json, at)
    else if (isOpening(byte)) depth++
    else if (isClosing(byte) ? --depth < 0 : byte === COMMA && depth === 0) edges.push(at)
  }
  return edges
}
