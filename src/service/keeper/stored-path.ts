import { randomUUID } from 'node:crypto'
import { DIALECTS, GRAMMARS } from '../../formats/dialects/index.js'
import { checkId } from '../../store/conversations.js'
import type { SharedPrefix } from '../../store/cuts.js'
import { digestOf } from '../../store/digest.js'
import type { LogRecord, Store } from '../../store/store.js'
import { digestOfControls } from '../controls-digest.js'
import { describe } from '../ingest/naming.js'
import type { Fill, Path } from './cuts.js'
import { isDrift, type Lineage, lineageOf } from './lineage.js'

const LONGEST_NAME = 200

interface Saving {
  /** How full the context was, once the reply has ended. */
  fill?: Fill
  /** A later request may have been stored meanwhile, and is not taken back. */
  mayLag?: boolean
}

/** Makes the path some conversation's live path, and returns that conversation's id. */
export async function savePath(store: Store, path: Path, { fill, mayLag }: Saving = {}): Promise<string> {
  for (;;) {
    const found = await lineageOf(store, path)
    if (mayLag && found?.isOwn && found.shared === path.keys.length && found.length > found.shared) return found.id
    const { id, shared, length } =
      found?.isOwn && (await continues(store, found, path))
        ? found
        : await store.atomically((held) => begin(held, path, found))
    const records = recordsOf(path, shared)
    const info = await store.append(id, records, {
      keep: shared,
      ifLength: length,
      cursor: fill && JSON.stringify({ ...fill, answered: path.keys.length }),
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
  const isMostlyShared = path.conversation !== undefined || found.length - found.shared < found.shared
  return isMostlyShared && !(next !== undefined && (await store.hasLeft(found.id, next)))
}

async function begin(store: Store, path: Path, near: Lineage | undefined): Promise<Omit<SharedPrefix, 'revision'>> {
  const id = await freeId(store, path)
  await store.create({ id, format: path.format })
  // It is held, so that it cannot move to another branch, or forget, while it is copied.
  const source = near && (await store.hold(near.id)) && (await store.longestPrefix(path.keys, near.id))
  const parent = source && near.isOwn ? source.id : undefined
  await store.setOrigin(id, { opening: path.keys.length, drifts: source ? isDrift(source, path) : false, parent })
  const shared = source ? await inherit(store, { ...source, isOwn: near.isOwn }, id) : 0
  return { id, shared, length: shared }
}

/** Copies the stored records, not the client's, so that what was forgotten stays so. Returns how many. */
async function inherit(store: Store, source: Lineage, id: string): Promise<number> {
  const copy = await store.append(id, await store.read(source.id, 0, source.shared), { ifLength: 0 })
  if (!copy) return 0
  for (const control of source.isOwn ? await store.controls(source.id) : [])
    if (control.afterRef <= copy.lastRef) await store.addControl(id, control)
  const cut = await cutFor(store, source)
  const messages = cut && (await store.compactionOutput(source.id, cut.number))
  const record = cut && (await store.compactions(source.id)).find(({ number }) => number === cut.number)
  if (messages && record) await store.addCompaction(id, { ...record, messages }, await store.revision(id))
  return copy.length
}

/** The cut that a path may use. Another's will do only if it was made from nothing but the messages that they share. */
export async function cutFor(store: Store, { id, shared, isOwn }: Lineage): ReturnType<Store['compactionWithin']> {
  const cut = await store.compactionWithin(id, shared)
  if (!cut || isOwn) return cut
  const receipt = (await store.compactions(id)).find(({ number }) => number === cut.number)?.receipt
  const isPlain = receipt?.controlsDigest === digestOfControls([]) && (await store.observerState(id)) === undefined
  return isPlain ? cut : undefined
}

/** The caller's own name where that is free. A scope's names are its own, so they carry its mark. */
async function freeId(store: Store, { conversation, scope }: Path): Promise<string> {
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
  const base = name === undefined || scope === undefined ? name : `${name}~${mark(scope)}`
  for (let attempt = 0; ; attempt++) {
    const suffix = mark(randomUUID())
    const id = checkId(base === undefined ? `chat-${suffix}` : attempt === 0 ? base : `${base}~${suffix}`)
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
