import type { Selectable } from 'kysely'
import { defined } from '../formats/json.js'
import type { Engine } from './engines/engine.js'
import { optionalText, type Tables, toJson } from './tables.js'

export interface ApiKey {
  id: string
  /** Absent for an admin's key. */
  tenant?: string
  label?: string
  createdAt: string
}

/** Only a key's digest is stored. */
export interface KeyStore {
  addKey(key: ApiKey, digest: string): Promise<void>
  keyWithDigest(digest: string): Promise<ApiKey | undefined>
  keys(): Promise<ApiKey[]>
  /** Returns whether there was one. */
  deleteKey(id: string): Promise<boolean>
}

const keyOf = ({ id, tenant, label, created_at }: Selectable<Tables['api_keys']>): ApiKey => ({
  id,
  ...defined({ tenant: tenant ?? undefined, label: optionalText(label) }),
  createdAt: created_at,
})

export function apiKeys({ db }: Engine): KeyStore {
  const all = db.selectFrom('api_keys').selectAll()
  return {
    async addKey({ id, tenant, label, createdAt }, digest) {
      const row = { id, digest, tenant, label: label === undefined ? null : toJson(label), created_at: createdAt }
      await db.insertInto('api_keys').values(row).execute()
    },
    async keyWithDigest(digest) {
      const row = await all.where('digest', '=', digest).executeTakeFirst()
      return row && keyOf(row)
    },
    keys: async () => (await all.orderBy('created_at').orderBy('id').execute()).map(keyOf),
    deleteKey: async (id) =>
      (await db.deleteFrom('api_keys').where('id', '=', id).returning('id').execute()).length > 0,
  }
}
