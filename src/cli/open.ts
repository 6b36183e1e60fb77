import { existsSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { InputError } from '../core/input-error.js'
import type { OpenOptions } from '../service/manage.js'
import type { ConversationInfo, Store } from '../store/store.js'

import { StoreError } from '../store/store-error.js'

const CANDIDATES_SHOWN = 5

/** Runs `action` on the user's store, and closes it. */
export async function withStore<Result>(
  action: (store: Store) => Promise<Result>,
  options?: OpenOptions,
): Promise<Result> {
  const { openUserStore } = await import('../service/manage.js')
  const store = await openUserStore(options)
  try {
    return await action(store)
  } finally {
    await store.close()
  }
}

/** By its id or a unique start of it. With neither: the last active in this project, or else anywhere. */
export async function resolveConversation(
  store: Store,
  idOrPrefix?: string,
  folder = process.cwd(),
): Promise<ConversationInfo> {
  const exact = idOrPrefix === undefined ? undefined : await store.find(idOrPrefix)
  if (exact) return exact
  const all = await store.list()
  if (idOrPrefix === undefined) {
    const latest = latestInProject(all, folder) ?? all[0]
    if (!latest) throw new InputError('No conversation is stored yet. Run "threadkeep watch" to follow an agent.')
    return latest
  }
  const [match, ...others] = all.filter(({ id }) => id.startsWith(idOrPrefix))
  if (!match) throw new InputError(`There is no conversation "${idOrPrefix}". Run "threadkeep list" to see them.`)
  if (others.length === 0) return match
  const shown = [match, ...others].slice(0, CANDIDATES_SHOWN).map(({ id }) => id)
  throw new InputError(`"${idOrPrefix}" starts ${others.length + 1} ids, such as ${shown.join(', ')}. Give more of it.`)
}

/** Looks in the folder and then in those above it, as far as the root of its repository. */
function latestInProject(all: readonly ConversationInfo[], folder: string): ConversationInfo | undefined {
  if (existsSync(join(folder, '.git'))) return all.find((info) => `${info.folder}${sep}`.startsWith(folder + sep))
  const here = all.find((info) => info.folder === folder)
  return here ?? (dirname(folder) === folder ? undefined : latestInProject(all, dirname(folder)))
}

/** Whether reading a transcript failed through that file, and not through the store or a fault of ours. */
export const isTranscriptsFault = (error: unknown): error is Error =>
  !(error instanceof StoreError) && (error instanceof InputError || (error instanceof Error && 'syscall' in error))
