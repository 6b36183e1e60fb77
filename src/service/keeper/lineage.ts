import { GRAMMARS } from '../../formats/dialects/index.js'
import { type Fields, fields, parseJson } from '../../formats/json.js'
import type { Origin } from '../../store/cut-origins.js'
import type { SharedPrefix } from '../../store/cuts.js'
import type { Store } from '../../store/store.js'
import { MOST_UNSETTLED, type Path } from './cuts.js'

/** The stored conversation that is nearest to a path. */
export interface Lineage extends SharedPrefix {
  /** False where the path may be someone else's that only reads the same. Then no control or note may pass to it. */
  isOwn: boolean
}

/**
 * A name settles whose a path is. Without one, two people can send the same messages: a greeting, a template, the same
 * buttons. So a first request always begins a conversation, and a later one belongs to the conversation that alone has
 * had the request before it. Any other doubt begins a conversation too, unless nothing is at stake.
 */
export async function lineageOf(store: Store, path: Path): Promise<Lineage | undefined> {
  const found = await store.longestPrefix(path.keys)
  if (!found) return undefined
  if (path.conversation !== undefined) return { ...found, isOwn: true }
  const previous = previousLength(path)
  const reach = Math.min(found.shared, previous)
  const holderOf = (length: number) => (length > 0 ? store.soleHolder(path.keys[length - 1] as string) : undefined)
  const holder = await holderOf(previous)
  if (holder && previous >= holder.opening) {
    // The request before may be on a branch that was left.
    const own = reach === previous ? found : await store.longestPrefix(path.keys, holder.id)
    if (own) return { ...own, isOwn: true }
  }
  const nearest = reach === previous ? holder : await holderOf(reach)
  if (nearest && followsLoosely(found, nearest, path)) return { ...found, isOwn: true }
  const vacant = await vacantFor(store, path, [found.shared, reach])
  return vacant ? { ...vacant, isOwn: true } : { ...found, isOwn: false }
}

/** Whether the path goes on from more than the conversation's opening, though the request before was not stored as it is. */
function followsLoosely(found: SharedPrefix, { opening, drifts }: Origin, path: Path): boolean {
  if (isDrift(found, path)) return drifts || found.shared > opening
  return found.shared === found.length && found.length > opening
}

/** Whether the path reads as the conversation's next request from a client that rewrites its newest messages. */
export function isDrift({ shared, length }: SharedPrefix, path: Path): boolean {
  const dropped = length - shared
  return dropped > 0 && dropped <= MOST_UNSETTLED && path.keys.length > length && shared <= previousLength(path)
}

/** How many messages come before the agent's last turn. They were the request that it answers. */
function previousLength({ format, messages }: Path): number {
  const isAgents = (message: Fields) => GRAMMARS[format].role(message) === 'agent'
  const last = messages.findLastIndex(isAgents)
  return messages.findLastIndex((message, at) => at < last && !isAgents(message)) + 1
}

/** A conversation without controls that ends where the path does, or is alone in ending at one of these lengths. */
async function vacantFor(store: Store, { keys }: Path, lengths: readonly number[]): Promise<SharedPrefix | undefined> {
  const isBare = async ({ id }: SharedPrefix) => (await store.controls(id)).length === 0
  const alike = await store.endingAt(keys.at(-1) as string)
  // One that has had no reply is this request's, or its retry's. Of several, none is ever continued.
  for (const each of alike) if (!(await wasAnswered(store, each)) && (await isBare(each))) return each
  for (const each of alike.length > 1 ? alike : []) if (await isBare(each)) return each
  for (const length of new Set(lengths)) {
    const [only, other] = length > 0 && length < keys.length ? await store.endingAt(keys[length - 1] as string) : []
    if (only) return !other && (await isBare(only)) ? only : undefined
  }
  return undefined
}

const wasAnswered = async (store: Store, { id, length }: SharedPrefix): Promise<boolean> =>
  fields(parseJson((await store.cursor(id)) ?? '')).answered === length
