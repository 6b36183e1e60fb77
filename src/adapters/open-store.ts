import { InputError } from '../core/input-error.js'
import { dataFolder } from '../service/home.js'
import { cutsInStore } from '../service/keeper/cuts-in-store.js'
import { Observers } from '../service/keeper/observers.js'
import { recallAt } from '../service/keeper/recall-at.js'
import { openUserStore } from '../service/manage.js'
import { checkObserverOptions } from '../service/observer/options.js'
import type { ConversationOptions } from '../service/stored-conversation.js'
import type { MiddlewareStore } from './store.js'

export type { MiddlewareStore }

export interface StoreOptions {
  /** The data folder. Default: `THREADKEEP_HOME`, or else the user's. */
  home?: string
  /** A PostgreSQL connection string, in place of the data folder's SQLite file. */
  postgres?: string
  /** Runs the observer in the background after each reply. `{}` takes the user's settings. */
  observer?: ConversationOptions['observer']
}

/** Opens a store for `threadkeep/ai-sdk` or `threadkeep/langchain`. One serves all of an app's conversations. */
export async function openStore({ observer, ...places }: StoreOptions = {}): Promise<MiddlewareStore> {
  for (const [name, value] of Object.entries(places)) {
    if (name !== 'home' && name !== 'postgres')
      throw new InputError(`Unknown option "${name}". Use: home, postgres, observer.`)
    if (value !== undefined && (typeof value !== 'string' || value === ''))
      throw new InputError(`The option "${name}" must be a text that is not empty.`)
  }
  const { home = dataFolder(), postgres: connectionString } = places
  if (observer !== undefined) checkObserverOptions(observer, home)
  const store = connectionString
    ? await (await import('../store/open.js')).openPostgresStore({ connectionString })
    : await openUserStore({ home })
  const observers = observer && new Observers(store, { ...observer, home })
  return {
    cuts: observers?.watching(cutsInStore(store)) ?? cutsInStore(store),
    recall: (history, args) =>
      recallAt(store, history, args).catch((error: unknown) => {
        if (error instanceof InputError) return error.message
        throw error
      }),
    async close() {
      await observers?.stop()
      await store.close()
    },
  }
}
