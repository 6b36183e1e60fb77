import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { sqliteEngine } from '../../src/store/engines/sqlite.js'
import { engineAt } from '../../src/store/open-url.js'
import { startPostgres } from '../../test/postgres/server.js'
import { figure, print, table } from '../markdown.js'
import { CLIENTS, measureLoad } from './load.js'
import { CHANNELS, DUE, timeTick } from './tick.js'

export async function reportService(): Promise<void> {
  const postgres = await startPostgres()
  const folder = mkdtempSync(join(tmpdir(), 'threadkeep-bench-'))
  try {
    const ticks = {
      SQLite: await timeTick(await sqliteEngine(join(folder, 'tick.db'))),
      PostgreSQL: await timeTick(await engineAt(await postgres.newDatabase())),
    }
    const ms = (time: number) => `${figure(time)} ms`
    print(
      `## A tick finds ${DUE} due channels among ${figure(CHANNELS)}`,
      table(
        ['Database', 'First tick', 'Median', 'Without the index', 'Ratio'],
        Object.entries(ticks).map(([name, { first, median, withoutIndex }]) => [
          name,
          ...[first, median, withoutIndex].map(ms),
          `${figure(withoutIndex / median)}x`,
        ]),
      ),
    )
    const loads = {
      SQLite: await measureLoad(folder, []),
      PostgreSQL: await measureLoad(folder, ['--database', await postgres.newDatabase()]),
    }
    print(
      `## Requests a second to one node, from ${CLIENTS} clients`,
      'An append is one message with an idempotency key, synced to the disk. A context is a summary and 20 messages.',
      table(
        ['Database', 'Appends', 'Context reads', '/health (one query)'],
        Object.entries(loads).map(([name, { appends, reads, health }]) => [
          name,
          ...[appends, reads, health].map(figure),
        ]),
      ),
    )
  } finally {
    postgres.stop()
    rmSync(folder, { recursive: true })
  }
}
