import { existsSync } from 'node:fs'
import { InputError } from '../../core/input-error.js'
import { sqliteEngine } from '../../store/engines/sqlite.js'
import { migrate } from '../../store/migrate.js'
import { copyStore } from '../../store/move.js'
import { engineAt } from '../../store/open-url.js'
import { isOutage } from '../../store/outage.js'

/** Copies the SQLite store in a file to the PostgreSQL at a URL, and returns each table's count of rows. */
export async function moveToPostgres(file: string, url: string): Promise<Record<string, number>> {
  if (!existsSync(file)) throw new InputError(`There is no store at ${file}.`)
  const sqlite = await sqliteEngine(file)
  try {
    await migrate(sqlite)
    const postgres = await engineAt(url)
    return await copyStore(sqlite, postgres).finally(() => postgres.db.destroy())
  } catch (error) {
    if (error instanceof InputError || !isOutage(error)) throw error
    throw new InputError(`The copy broke off: ${(error as Error).message}. Run it again.`)
  } finally {
    await sqlite.db.destroy()
  }
}
