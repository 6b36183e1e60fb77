import type { Command } from 'commander'
import { oneLine } from '../core/text/clip.js'
import { localClock } from '../service/clock.js'
import { columns, printLines } from './print.js'
import { databaseOption, withDatabase } from './serve-database.js'

interface Flags {
  database?: string
  label?: string
}

const keyService = () => import('../service/channels/keys.js')

export function addKeyCommands(program: Command): void {
  const keys = program.command('keys').description("manage the service's API keys")
  const command = (name: string, description: string) =>
    keys.command(name).description(description).addOption(databaseOption())

  command('create <tenant>', "print a new key that reaches one tenant's channels")
    .option('--label <text>', 'a note on what it is for')
    .action(async (tenant: string, { database, label }: Flags) => {
      const { createKey } = await keyService()
      const { token } = await withDatabase(database, (store) => createKey(store, { tenant, label }))
      printLines([token])
    })

  command('list', 'list the keys, without their tokens').action(async ({ database }: Flags) => {
    const rows = (await withDatabase(database, (store) => store.keys())).map(
      ({ id, createdAt, tenant = '(admin)', label = '' }) => [id, localClock(createdAt), tenant, oneLine(label)],
    )
    printLines(rows.length > 0 ? columns([['ID', 'CREATED', 'TENANT', 'LABEL'], ...rows]) : ['There are no keys.'])
  })

  command('revoke <id>', 'end a key, at once and on every node').action(async (id: string, { database }: Flags) => {
    const { revokeKey } = await keyService()
    await withDatabase(database, (store) => revokeKey(store, id))
    printLines([`Revoked ${id}.`])
  })
}
