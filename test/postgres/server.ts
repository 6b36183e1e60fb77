import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import pg from 'pg'

const DEBIAN = '/usr/lib/postgresql'

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

/** Starts a PostgreSQL of its own on loopback, in a scratch folder. */
export async function startPostgres() {
  const folder = mkdtempSync(join(tmpdir(), 'threadkeep-postgres-'))
  const [version] = existsSync(DEBIAN) ? readdirSync(DEBIAN) : []
  // PostgreSQL will not run as root.
  const idOf = (flag: string) => Number(execFileSync('id', [flag, 'nobody']))
  const user = process.getuid?.() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : undefined
  if (user) chownSync(folder, user.uid, user.gid)
  const run = (program: string, ...args: string[]) =>
    execFileSync(version ? join(DEBIAN, version, 'bin', program) : program, ['-D', 'data', ...args], {
      ...user,
      cwd: folder,
      env: { PATH: process.env.PATH },
    })
  const connection = { host: '127.0.0.1', port: await freePort(), user: 'tester', password: randomUUID() }
  writeFileSync(join(folder, 'password'), connection.password)
  run('initdb', '-U', connection.user, '--pwfile=password', '--auth=scram-sha-256', '-E', 'UTF8', '--no-sync')
  const start = () =>
    run('pg_ctl', 'start', '-w', '-t', '300', '-l', 'log', '-o', `-h ${connection.host} -p ${connection.port} -k ''`)
  start()
  /** With no checkpoint and no goodbye, as in a power cut. */
  const crash = () => run('pg_ctl', 'stop', '-w', '-m', 'immediate')
  const urlOf = (database: string) =>
    `postgres://${connection.user}:${connection.password}@${connection.host}:${connection.port}/${database}`
  let databases = 0
  /** Returns the URL of an empty one. */
  async function newDatabase(): Promise<string> {
    const name = `store_${++databases}`
    await queryAt(urlOf('postgres'), `create database ${name}`)
    return urlOf(name)
  }
  function stop(): void {
    run('pg_ctl', 'stop', '-w')
    rmSync(folder, { recursive: true })
  }
  return { newDatabase, crash, start, stop }
}

export async function queryAt(url: string, statement: string) {
  const client = new pg.Client(url)
  await client.connect()
  return (await client.query(statement).finally(() => client.end())).rows
}
