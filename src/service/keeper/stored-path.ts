import { DIALECTS, GRAMMARS } from '../../formats/dialects/index.js'
import { checkId } from '../../store/conversations.js'
import type { SharedPrefix } from '../../store/cuts.js'
import { digestOf } from '../../store/digest.js'
import type { LogRecord, Store } from '../../store/store.js'
import { describe } from '../ingest/naming.js'
import type { Fill, Path } from './cuts.js'

/** Unnamed histories that share fewer messages may only open alike, with one template or one greeting. */
const SURELY_RELATED = 16
const LONGEST_NAME = 200

/** The stored conversation that this path continues, edits or forks. */
export async function relatedTo(store: Store, path: Path): Promise<SharedPrefix | undefined> {
  const found = await store.longestPrefix(path.keys)
  return found && (isMostlyShared(found, path) || found.shared >= SURELY_RELATED) ? found : undefined
}

const isMostlyShared = ({ shared, length }: SharedPrefix, path: Path): boolean =>
  path.conversation !== undefined || length - shared < shared

/** Makes the path some conversation's live path, and returns that conversation's id. `fill` comes with a reply. */
export async function savePath(store: Store, path: Path, fill?: Fill): Promise<string> {
  for (;;) {
    const found = await relatedTo(store, path)
    // A later request may have been stored while this one's reply ran, and must not be taken back.
    if (fill && found?.shared === path.keys.length && found.length > found.shared) return found.id
    const { id, shared, length } =
      found && (await continues(store, found, path)) ? found : await begin(store, path, found)
    const records = recordsOf(path, shared)
    const info = await store.append(id, records, {
      keep: shared,
      ifLength: length,
      cursor: fill && JSON.stringify(fill),
    })
    if (!info) continue
    const title = info.title === undefined && describe({ about: {} }, records, info).title
    if (title) await store.describe(id, { title })
    return id
  }
}

/** An edit or a regeneration makes a branch. A client that comes back to a branch has two that live, as with a subagent. */
async function continues(store: Store, found: SharedPrefix, path: Path): Promise<boolean> {
  if (found.shared === found.length) return true
  const next = path.keys[found.shared]
  return isMostlyShared(found, path) && !(next !== undefined && (await store.hasLeft(found.id, next)))
}

async function begin(
  store: Store,
  path: Path,
  parent: SharedPrefix | undefined,
): Promise<Omit<SharedPrefix, 'revision'>> {
  const id = await freeId(store, path)
  await store.create({ id, format: path.format })
  const shared = parent ? await inherit(store, parent, id) : 0
  return { id, shared, length: shared }
}

/** Copies the stored records, not the client's, so that what was forgotten stays so. Returns how many. */
async function inherit(store: Store, parent: SharedPrefix, id: string): Promise<number> {
  const copy = await store.append(id, await store.read(parent.id, 0, parent.shared), { ifLength: 0 })
  if (!copy) return 0
  for (const control of await store.controls(parent.id))
    if (control.afterRef <= copy.lastRef) await store.addControl(id, control)
  const cut = await store.compactionWithin(parent.id, parent.shared)
  const messages = cut && (await store.compactionOutput(parent.id, cut.number))
  const record = (await store.compactions(parent.id)).find(({ number }) => number === cut?.number)
  if (messages && record) await store.addCompaction(id, { ...record, messages }, await store.revision(id))
  return copy.length
}

/** The caller's own name where that is free. A scope's names are its own, so they carry its mark. */
async function freeId(store: Store, { conversation, scope, keys }: Path): Promise<string> {
  const mark = (value: unknown) =>
    digestOf(value)
      .replace(/[^a-z0-9]/gi, '')
      .slice(0, 10)
      .toLowerCase()
  // Ids under `channel/` are the service's.
  const name = conversation
    ?.slice(0, LONGEST_NAME)
    .toWellFormed()
    .replace(/^channel\//, 'channel_')
  const base = name === undefined ? `chat-${mark(keys.at(-1))}` : scope === undefined ? name : `${name}~${mark(scope)}`
  for (let attempt = 0; ; attempt++) {
    const id = checkId(attempt === 0 ? base : `${base}~${mark([keys.at(-1), attempt])}`)
    if (!(await store.find(id))) return id
  }
}

function recordsOf({ format, messages, keys }: Path, from: number): LogRecord[] {
  // How a message reads depends only on those since the agent's last.
  const start = Math.max(
    0,
    messages.findLastIndex((each, at) => at < from && GRAMMARS[format].role(each) === 'agent'),
  )
  const records = messages
    .slice(start)
    .map((message, at): LogRecord => ({ entries: [], message, key: keys[start + at] }))
  for (const { message, ...entry } of DIALECTS[format].read(messages.slice(start)))
    records[message]?.entries.push(entry)
  return records.slice(from - start)
}
