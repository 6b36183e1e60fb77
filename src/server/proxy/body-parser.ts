import { InputError } from '../../core/input-error.js'
import { type Fields, isFields, parseJson } from '../../formats/json.js'
import { Recent } from '../../service/keeper/recent.js'
import { edgesAfter, listStart } from './json-edges.js'

/** A list of a request body, both as bytes and as values. */
interface List {
  scope: string
  /** From its opening bracket on. */
  bytes: Buffer
  /** Item `n` lies between edges `n` and `n + 1`. */
  edges: readonly number[]
  items: readonly unknown[]
}

export interface ParsedBody {
  body: Fields
  messages: readonly unknown[]
  /**
   * The body with other messages. All else keeps its bytes, and so does each message that stays: a trip through
   * `JSON.parse` would round long integers, such as ids and seeds.
   */
  with(messages: readonly unknown[]): Buffer
}

const MOST_REMEMBERED = 16 * 2 ** 20
/** A smaller body is parsed in no time. */
const LEAST_REMEMBERED = 2 ** 17

/** Clients resend their history byte for byte, so it parses only the messages that a recent request did not have. */
export class BodyParser {
  readonly #recent = new Recent<List, List>(MOST_REMEMBERED)

  /** Undefined where `field` is not a list. The values are shared between requests, and must not be changed. */
  parse(json: Buffer, field: string, scope: string): ParsedBody | undefined {
    const start = listStart(json, field)
    if (start === undefined) return undefined
    const [head, bytes] = [json.subarray(0, start + 1), json.subarray(start)]
    const known = this.#takeKnown(bytes, scope)
    const resumeAt = known.edges.at(-1) ?? 0
    const edges = [...known.edges, ...edgesAfter(bytes, resumeAt)]
    const end = edges.at(-1) ?? 0

    const rest = parseJson(head.toString().replace(/^\uFEFF/, '') + bytes.toString('utf8', resumeAt + 1))
    const added = isFields(rest) && rest[field]
    if (!Array.isArray(added) || (resumeAt > 0 && added.length === 0))
      throw new InputError('The body is not a JSON object.')
    if (listStart(bytes, field, end + 1, 1) !== undefined) throw new InputError(`The body has "${field}" twice.`)

    const list = { scope, bytes, edges, items: [...known.items, ...added] }
    if (end >= LEAST_REMEMBERED && json.length <= MOST_REMEMBERED) this.#recent.set(list, list, json.length)
    return {
      body: { ...(rest as Fields), [field]: list.items },
      messages: list.items,
      with: (messages) => Buffer.concat([head, ...joined(list, messages), bytes.subarray(end)]),
    }
  }

  /** The items that these bytes share with a recent list, if that is at least half of it. The new list replaces it. */
  #takeKnown(bytes: Buffer, scope: string): Pick<List, 'edges' | 'items'> {
    for (const list of this.#recent.newestFirst()) {
      const shared = list.scope === scope ? sharedItems(list, bytes) : 0
      if (shared === 0) continue
      this.#recent.delete(list)
      return { edges: list.edges.slice(0, shared + 1), items: list.items.slice(0, shared) }
    }
    return { edges: [0], items: [] }
  }
}

/** An item counts only with the comma after it, so the last never does. */
function sharedItems({ bytes: known, edges, items }: List, bytes: Buffer): number {
  let [low, high] = [0, items.length - 1]
  while (low < high) {
    const middle = (low + high + 1) >>> 1
    const [from, to] = [edges[low], Number(edges[middle]) + 1]
    if (known.subarray(from, to).equals(bytes.subarray(from, to))) low = middle
    else if (low === 0) return 0
    else high = middle - 1
  }
  return low
}

/** After a cut, most messages are the list's last, which are copied in one piece. */
function joined({ bytes, edges, items }: List, messages: readonly unknown[]): Buffer[] {
  const between = (from: number, to: number) => bytes.subarray(Number(edges[from]) + 1, edges[to])
  const shift = items.length - messages.length
  const runStart = messages.findLastIndex((message, at) => message !== items[at + shift]) + 1
  const pieces = messages.slice(0, runStart).map((message) => {
    const place = items.indexOf(message)
    return place < 0 ? Buffer.from(JSON.stringify(message)) : between(place, place + 1)
  })
  if (runStart < messages.length) pieces.push(between(runStart + shift, items.length))
  return pieces.flatMap((piece) => [Buffer.from(','), piece]).slice(1)
}
