import { sql } from 'kysely'
import type { Client } from 'pg'
import { fromJson, toJson } from '../tables.js'
import type { Engine } from './engine.js'
import { repeat } from './repeat.js'

const TOPIC = 'threadkeep_changes'
const CHECK_MS = 1000

export function postgresChanges(newClient: () => Client): Pick<Engine, 'changesSchema' | 'announce' | 'listen'> {
  return {
    changesSchema: [],
    announce: (change) => sql`select pg_notify(${TOPIC}, ${toJson(change)})`,
    async listen(listener) {
      async function connect(): Promise<Client> {
        const client = newClient()
        client.on('error', () => {}).on('notification', ({ payload }) => payload && listener(fromJson(payload)))
        try {
          await client.connect()
          await client.query(`listen ${TOPIC}`)
          return client
        } catch (error) {
          await client.end()
          throw error
        }
      }
      let client = await connect()
      // Only a query shows that a silent connection is dead.
      const stop = repeat(CHECK_MS, async () => {
        if (await client.query('select 1').catch(() => false)) return
        await client.end()
        client = await connect()
        listener({ type: 'reset' })
      })
      return () => stop().then(() => client.end())
    },
  }
}
