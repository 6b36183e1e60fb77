import { sql } from 'kysely'
import { changeServiceSettings } from '../../src/service/channels/settings.js'
import { dueQuery } from '../../src/service/scan/due.js'
import type { DueQuery } from '../../src/store/channels.js'
import type { Engine } from '../../src/store/engines/engine.js'
import { storeOn } from '../../src/store/open.js'
import { timeInTurn } from '../speed/timing.js'

export const CHANNELS = 100_000
export const DUE = 100

/** The query reads no message, so the rows are written directly. One channel in 50 is over the threshold but not due. */
async function addChannels({ db }: Engine): Promise<void> {
  const now = new Date().toISOString()
  const numbers = sql`with recursive numbers (n) as (select 1 union all select n + 1 from numbers where n < ${sql.lit(CHANNELS)})`
  const fill = sql`case when n % ${sql.lit(CHANNELS / DUE)} = 0 or n % 100 < 3 and n % 100 > 0 then 0.8 else n % 691 / 1000.0 end`
  await sql`${numbers} insert into conversations (id, format, created_at, updated_at)
    select 'channel/acme/' || n, 'openai-chat', ${now}, ${now} from numbers`.execute(db)
  await sql`${numbers} insert into channels (conversation, tenant, name, window_tokens, tokens, fill, auto_compaction, cooling_since)
    select 'channel/acme/' || n, 'acme', n, 128000, round(128000 * ${fill}), ${fill},
      case when n % 100 = 1 then 0 else 1 end, case when n % 100 = 2 then ${now} else '' end
    from numbers`.execute(db)
}

/** The milliseconds that a tick takes to read the settings and find what is due. */
export async function timeTick(engine: Engine): Promise<{ first: number; median: number; withoutIndex: number }> {
  const store = await storeOn(engine)
  try {
    await addChannels(engine)
    await changeServiceSettings(store, { auto_compaction_enabled: true })
    async function find(): Promise<void> {
      const { length } = await store.dueChannels((await dueQuery(store)) as DueQuery)
      if (length !== DUE) throw new Error(`The tick found ${length} channels.`)
    }
    const time = async (samples: number) =>
      (await timeInTurn([{ prepare: () => find, warmUps: 0, samples }]))[0] as number
    const first = await time(1)
    // PostgreSQL does this by itself, within a minute of such a load.
    await sql`analyze channels`.execute(engine.db)
    const median = await time(51)
    await engine.db.schema.dropIndex('channels_by_fill').execute()
    return { first, median, withoutIndex: await time(21) }
  } finally {
    await store.close()
  }
}
