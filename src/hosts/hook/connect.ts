// A command hook ends with its event, and would read the whole transcript every time. So the first one starts a worker
// that lives as long as the host, and the later ones find it by a socket that is named after the host's process.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { rmSync, writeSync } from 'node:fs'
import { createRequire } from 'node:module'
import { connect, type Socket } from 'node:net'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { dataFolder, privateFolder } from '../../service/home.js'
import { shortHash } from '../../service/host/session-ref.js'
import { type Ask, WorkerLink } from './worker-link.js'

const RETRY_MS = 10

export async function connectToWorker(): Promise<{ ask: Ask; close(): void }> {
  const home = dataFolder()
  process.env.THREADKEEP_HOME = home
  // A socket's path may have only about 100 bytes, so it is given from its folder, which is the user's alone.
  process.chdir(privateFolder(join(home, 'run')))
  // Where a shell stands between, the worker ends with that, and serves this one hook.
  const host = String(hostProcess())
  const address = process.platform === 'win32' ? `\\\\.\\pipe\\threadkeep-${shortHash(home)}-${host}` : `./${host}.sock`
  const socket = (await attempt(address)) ?? (await start(address, host))
  const link = new WorkerLink((line) => socket.write(line))
  socket
    .setEncoding('utf8')
    .on('data', (text: string) => link.receive('stdout', text))
    .on('error', ({ message }) => link.end(message))
    .on('close', () => link.end('it closed the connection'))
  return { ask: link.ask, close: () => socket.destroy() }
}

/**
 * A hook whose host has just died is adopted by a process that never ends. Its output then has no reader, and the
 * worker is to end with the hook itself.
 */
function hostProcess(): number {
  const parent = process.ppid
  try {
    writeSync(1, '\n')
    return parent
  } catch {
    return process.pid
  }
}

async function attempt(address: string, isStarting = false): Promise<Socket | undefined> {
  const socket = connect(address)
  try {
    await once(socket, 'connect')
    return socket
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if (code !== 'ECONNREFUSED' && code !== 'ENOENT') throw error
    // A killed worker leaves its socket. One that is starting refuses too, for a moment, and must keep its own.
    if (code === 'ECONNREFUSED' && !isStarting) rmSync(address, { force: true })
    return undefined
  }
}

async function start(address: string, host: string): Promise<Socket> {
  const root = dirname(createRequire(import.meta.url).resolve('threadkeep/package.json'))
  const args = [join(root, 'dist', 'hooks', 'worker.js'), address, host]
  // Detached, since a host may end a hook's whole process group once it has its answer.
  const child = spawn(process.execPath, args, { detached: true, stdio: 'ignore', windowsHide: true })
  child.unref()
  let hasEnded = false
  for (const event of ['error', 'exit']) child.on(event, () => (hasEnded = true))
  for (;;) {
    await sleep(RETRY_MS)
    // One that lost the socket to another hook's worker has ended too.
    const isLastTry = hasEnded
    const socket = await attempt(address, true)
    if (socket) return socket
    if (isLastTry) throw new Error('Its worker did not start. Run "threadkeep doctor".')
  }
}
