import { existsSync } from 'node:fs'
import type { Store } from '../store/store.js'
import { removeLiveDocuments } from './document-files.js'
import { dataFolder, privateFolder, storeFile } from './home.js'
import { readSettings } from './settings.js'
import { requireConversation } from './stored.js'

const DAY_MS = 86_400_000

export interface OpenOptions {
  /** The data folder. */
  home?: string
  /** A reader creates no store and applies no retention. */
  readOnly?: boolean
}

/** The user's own store. The database's modules are loaded only here. */
export async function openUserStore({ home = dataFolder(), readOnly = false }: OpenOptions = {}): Promise<Store> {
  const { openStore } = await import('../store/open.js')
  if (readOnly) return openStore(existsSync(storeFile(home)) ? storeFile(home) : ':memory:')
  const { retentionDays } = readSettings(home)
  const store = await openStore(storeFile(privateFolder(home)))
  try {
    await applyRetention(store, { home, retentionDays })
    return store
  } catch (error) {
    await store.close()
    throw error
  }
}

/** Forgets the conversations that have been idle for too long, and returns their ids. */
export async function applyRetention(
  store: Store,
  {
    home = dataFolder(),
    retentionDays = readSettings(home).retentionDays,
    now = Date.now(),
  }: { home?: string; retentionDays?: number; now?: number } = {},
): Promise<string[]> {
  if (retentionDays === undefined) return []
  const idleSince = new Date(Math.max(0, now - retentionDays * DAY_MS)).toISOString()
  const forgotten: string[] = []
  for (const { id, updatedAt } of await store.list()) {
    if (updatedAt >= idleSince || !(await store.forget(id, idleSince))) continue
    await removeLiveDocuments(id, home)
    forgotten.push(id)
  }
  if (forgotten.length > 0) await store.scrub()
  return forgotten
}

export async function forgetConversation(store: Store, id: string, home = dataFolder()): Promise<void> {
  if (!(await store.isForgotten(id))) await requireConversation(store, id)
  await store.forget(id)
  await removeLiveDocuments(id, home)
  await store.scrub()
}

/** Returns the references that went. */
export async function forgetEntry(store: Store, id: string, ref: number, home = dataFolder()): Promise<number[]> {
  const refs = await store.forgetEntry(id, ref)
  await removeLiveDocuments(id, home)
  await store.scrub()
  return refs
}
