import { Option } from 'commander'
import type { Store } from '../store/store.js'
import { withStore } from './open.js'

export const databaseOption = (help = 'a PostgreSQL URL (default: SQLite in the data folder)') =>
  new Option('--database <url>', help).env('THREADKEEP_DATABASE_URL')

/** Runs `action` on the PostgreSQL at a URL, or with none, on the user's store. */
export async function withDatabase<Result>(
  url: string | undefined,
  action: (store: Store) => Promise<Result>,
): Promise<Result> {
  if (url === undefined) return withStore(action)
  const [{ engineAt }, { storeOn }] = [await import('../store/open-url.js'), await import('../store/open.js')]
  const store = await storeOn(await engineAt(url))
  return action(store).finally(store.close)
}
