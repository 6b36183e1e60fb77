import { transact } from './conversations.js'
import type { Engine } from './engines/engine.js'
import { fromJson, toJson } from './tables.js'

/** The settings that all nodes of the service share. */
export interface SettingStore {
  sharedSettings(): Promise<Record<string, unknown>>
  /** Writes all of these or none, and leaves the others as they are. */
  writeSharedSettings(values: Record<string, unknown>): Promise<void>
}

export function sharedSettings(engine: Engine): SettingStore {
  return {
    async sharedSettings() {
      const rows = await engine.db.selectFrom('settings').selectAll().execute()
      return Object.fromEntries(rows.map(({ name, value }) => [name, fromJson(value)]))
    },
    writeSharedSettings: (values) =>
      transact(engine, async (trx) => {
        // In one order, so that two writers cannot deadlock.
        for (const name of Object.keys(values).sort()) {
          const value = toJson(values[name])
          await trx
            .insertInto('settings')
            .values({ name, value })
            .onConflict((conflict) => conflict.column('name').doUpdateSet({ value }))
            .execute()
        }
        await engine.announce({ type: 'settings' }).execute(trx)
      }),
  }
}
