import type { Pool } from 'pg'
import type { JobQueue } from '../job-queue.js'

const NAME = 'compact'
const BATCH = 500

/**
 * A job is never retried: where its node dies, the channel is still due at the next tick. `work` is not used, since
 * pg-boss 10 does not await its own `complete` there, so that a restart of the database would end the process.
 */
export async function postgresQueue(pool: Pool): Promise<JobQueue> {
  const { default: PgBoss } = await import('pg-boss')
  const db = { executeSql: (text: string, values: unknown[]) => pool.query(text, values) }
  const boss = new PgBoss({ db, schema: 'threadkeep_jobs', schedule: false, retryLimit: 0, deleteAfterHours: 1 })
  // Its upkeep runs again by itself, and the scanner reports an outage.
  boss.on('error', () => {})
  const close = () => boss.stop({ graceful: false })
  await boss.start()
  await boss.createQueue(NAME, { name: NAME, policy: 'short', retryLimit: 0 }).catch(async (error) => {
    await close()
    throw error
  })
  return {
    close,
    async add(conversations) {
      for (let start = 0; start < conversations.length; start += BATCH) {
        // In one order, so that two nodes which add the same ones cannot deadlock.
        const batch = conversations.slice(start, start + BATCH).sort()
        await boss.insert(batch.map((id) => ({ name: NAME, singletonKey: id, data: { id } })))
      }
    },
    async take() {
      const [job] = await boss.fetch<{ id: string }>(NAME)
      return job && { conversation: job.data.id, finish: async () => void (await boss.deleteJob(NAME, job.id)) }
    },
  }
}
