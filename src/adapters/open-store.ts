import { InputError } from '../core/input-error.js'
import { cutsInStore } from '../service/keeper/cuts-in-store.js'
import { openUserStore } from '../service/manage.js'
import { recall } from '../service/recall.js'
import { partHeading } from '../service/recall-heading.js'
import { search } from '../service/recall-search.js'
import type { Store } from '../store/store.js'
import type { MiddlewareStore, RecallArguments } from './store.js'

export type { MiddlewareStore }

export interface StoreOptions {
  /** The data folder. Default: `THREADKEEP_HOME`, or else the user's. */
  home?: string
  /** A PostgreSQL connection string, in place of the data folder's SQLite file. */
  postgres?: string
}

/** Opens a store for `threadkeep/ai-sdk` or `threadkeep/langchain`. One serves all of an app's conversations. */
export async function openStore(options: StoreOptions = {}): Promise<MiddlewareStore> {
  for (const [name, value] of Object.entries(options)) {
    if (name !== 'home' && name !== 'postgres') throw new InputError(`Unknown option "${name}". Use: home, postgres.`)
    if (value !== undefined && (typeof value !== 'string' || value === ''))
      throw new InputError(`The option "${name}" must be a text that is not empty.`)
  }
  const { home, postgres: connectionString } = options
  const store = connectionString
    ? await (await import('../store/open.js')).openPostgresStore({ connectionString })
    : await openUserStore({ home })
  return {
    cuts: cutsInStore(store),
    recall: (id, args) =>
      answer(store, id, args).catch((error: unknown) => {
        if (error instanceof InputError) return error.message
        throw error
      }),
    close: () => store.close(),
  }
}

async function answer(store: Store, id: string, { ref, query, cursor }: RecallArguments): Promise<string> {
  const page = { cursor: cursor || undefined }
  const more = (next?: string) => (next ? `\n\n(Continues with cursor "${next}".)` : '')
  if (ref) {
    const { parts, next } = await recall(store, id, ref, page)
    return parts.map((part) => `${partHeading(part)}\n${part.text}`).join('\n\n') + more(next)
  }
  if (!query) return 'Give a ref or a query.'
  const { hits, next } = await search(store, id, query, page)
  return (hits.map((hit) => `[${hit.ref}] ${hit.kind}: ${hit.text}`).join('\n') || 'Nothing was found.') + more(next)
}
