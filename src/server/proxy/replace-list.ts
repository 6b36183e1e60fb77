const [QUOTE, BACKSLASH, COMMA, COLON] = [34, 92, 44, 58]
const isOpening = (code: number) => code === 91 || code === 123
const isClosing = (code: number) => code === 93 || code === 125

function closingQuote(json: string, opening: number): number {
  for (let at = json.indexOf('"', opening + 1); ; at = json.indexOf('"', at + 1)) {
    let before = at - 1
    while (json.charCodeAt(before) === BACKSLASH) before--
    if ((at - before) % 2 === 1) return at
  }
}

/** The places of the brackets and commas around the items of a top-level list, in a valid JSON object. */
function edgesOf(json: string, field: string): number[] {
  let edges: number[] = []
  let depth = 0
  let lastString = 0
  let isInField = false
  for (let at = 0; at < json.length; at++) {
    const code = json.charCodeAt(at)
    if (code === QUOTE) {
      lastString = at
      at = closingQuote(json, at)
    } else if (code === COLON && depth === 1) {
      isInField = JSON.parse(json.slice(lastString, at)) === field
      // Of two fields with one name, the last counts.
      if (isInField) edges = []
    } else if (isOpening(code)) {
      if (++depth === 2 && isInField) edges.push(at)
    } else if (isClosing(code)) {
      if (depth-- === 2 && isInField) edges.push(at)
    } else if (code === COMMA && depth === 2 && isInField) edges.push(at)
  }
  return edges
}

/**
 * `json` with new items in its list `field`, which was parsed as `before`. All else keeps its text, and so does each
 * item that stays: a trip through `JSON.parse` would round long integers, such as ids and seeds.
 */
export function replaceList(
  json: string,
  field: string,
  before: readonly unknown[],
  after: readonly unknown[],
): string {
  const edges = edgesOf(json, field)
  const places = new Map(before.map((item, index) => [item, index]))
  const items = after.map((item) => {
    const place = places.get(item)
    return place === undefined ? JSON.stringify(item) : json.slice(Number(edges[place]) + 1, edges[place + 1])
  })
  return `${json.slice(0, edges[0])}[${items.join(',')}${json.slice(edges.at(-1))}`
}
